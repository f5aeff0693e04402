// What the person has allowed or forbidden for good. It is kept in the agent's config.yaml.
import { hash } from 'node:crypto';
import { isSeq } from 'yaml';
import { type Action, RULE_LISTS, type Standing, type StandingRule } from '#shared/approvals.ts';
import { Refusal } from '#shared/refusal.ts';
import { editConfig } from '../profiles/config.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { putValue } from '../profiles/yaml-file.ts';
import type { Proposal } from './proposal.ts';

export const fingerprint = (rule: StandingRule): string =>
  hash(
    'sha256',
    JSON.stringify(
      typeof rule === 'string' ? rule : [rule.tool, rule.command, rule.directory, rule.backend, rule.paths],
    ),
  );

/** `*` is any text. Not a regular expression, which a long command could keep busy. */
export function fits(pattern: string, step: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return step === pattern;
  let from = first.length;
  for (const piece of pieces) {
    const at = step.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return step.startsWith(first) && step.slice(from).endsWith(last);
}

/** What a rule leaves out may be anything. */
const covers = (rule: Action, action: Action): boolean =>
  fingerprint({ ...action, ...rule }) === fingerprint(action);

/** A pattern allows single steps, so that it cannot carry the rest of a chain through. */
export function isAllowed(rules: StandingRule[], { action, findings }: Proposal): boolean {
  const patterns = rules.filter((rule) => typeof rule === 'string');
  return (
    findings.every(({ step }) => patterns.some((pattern) => fits(pattern, step))) ||
    rules.some((rule) => typeof rule !== 'string' && covers(rule, action))
  );
}

const standingOf = (list: Standing['list'], rule: StandingRule): Standing => ({
  id: `${list.charAt(0)}_${fingerprint(rule).slice(0, 8)}`,
  list,
  rule,
});

export function listStanding(profiles: Profiles, profile: string): Standing[] {
  const { approvals } = profiles.settings(profile);
  const all = RULE_LISTS.flatMap((list) => approvals[list].map((rule) => standingOf(list, rule)));
  return [...new Map(all.map((it) => [it.id, it])).values()];
}

export function addStanding(
  profiles: Profiles,
  profile: string,
  list: Standing['list'],
  rule: StandingRule,
): Standing {
  const standing = standingOf(list, rule);
  if (listStanding(profiles, profile).some(({ id }) => id === standing.id)) return standing;
  const present = profiles.settings(profile).approvals[list];
  editConfig(profiles, profile, (document) => {
    const node = document.getIn(['approvals', list], true);
    if (isSeq(node) && node.items.length > 0) node.add(document.createNode(rule));
    else putValue(document, ['approvals', list], [...present, rule]);
  });
  return standing;
}

export function revokeStanding(profiles: Profiles, profile: string, id: string): Standing {
  const standing = listStanding(profiles, profile).find((it) => it.id === id);
  if (!standing) {
    throw new Refusal(
      `${profile} has no standing approval "${id}". See those that it has with: troupe -p ${profile} approvals list`,
      `${profile} 没有“${id}”这条规则，它可能已被撤销。`,
    );
  }
  const { list } = standing;
  const rules = profiles.settings(profile).approvals[list];
  const stays = rules.map((rule) => standingOf(list, rule).id !== id);
  editConfig(profiles, profile, (document) => {
    // In place where it can be, so that the comments on other rules stay.
    const node = document.getIn(['approvals', list], true);
    if (isSeq(node)) node.items = node.items.filter((_, at) => stays[at]);
    else
      putValue(
        document,
        ['approvals', list],
        rules.filter((_, at) => stays[at]),
      );
  });
  return standing;
}
