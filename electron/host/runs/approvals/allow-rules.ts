// What the person has allowed or forbidden for good. It is kept in the agent's config.yaml.
import { hash } from 'node:crypto';
import { isSeq } from 'yaml';
import { editConfig } from '#host/agents/profiles/config.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { putValue } from '#host/base/files/yaml-file.ts';
import type { Handlers } from '#host/base/handlers.ts';
import type { RunsContext } from '#host/runs/context.ts';
import type { approvalApi } from '#shared/api/approvals.ts';
import { type AllowRule, type ApprovalScope, RULE_LISTS, type RuleMatcher } from '#shared/approvals.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Proposal } from './proposal.ts';

export const fingerprint = (rule: RuleMatcher): string =>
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
const covers = (rule: ApprovalScope, scope: ApprovalScope): boolean =>
  fingerprint({ ...scope, ...rule }) === fingerprint(scope);

/** A pattern allows single steps, so that it cannot carry the rest of a chain through. */
export function isAllowed(rules: RuleMatcher[], { scope, findings }: Proposal): boolean {
  const patterns = rules.filter((rule) => typeof rule === 'string');
  return (
    findings.every(({ step }) => patterns.some((pattern) => fits(pattern, step))) ||
    rules.some((rule) => typeof rule !== 'string' && covers(rule, scope))
  );
}

const describeRule = (list: AllowRule['list'], rule: RuleMatcher): AllowRule => ({
  id: `${list.charAt(0)}_${fingerprint(rule).slice(0, 8)}`,
  list,
  rule,
});

export function listRules(profiles: Profiles, profile: string): AllowRule[] {
  const { approvals } = profiles.settings(profile);
  const all = RULE_LISTS.flatMap((list) => approvals[list].map((rule) => describeRule(list, rule)));
  return [...new Map(all.map((it) => [it.id, it])).values()];
}

export function addRule(
  profiles: Profiles,
  profile: string,
  list: AllowRule['list'],
  rule: RuleMatcher,
): AllowRule {
  const entry = describeRule(list, rule);
  if (listRules(profiles, profile).some(({ id }) => id === entry.id)) return entry;
  const present = profiles.settings(profile).approvals[list];
  editConfig(profiles, profile, (document) => {
    const node = document.getIn(['approvals', list], true);
    if (isSeq(node) && node.items.length > 0) node.add(document.createNode(rule));
    else putValue(document, ['approvals', list], [...present, rule]);
  });
  return entry;
}

export function revokeRule(profiles: Profiles, profile: string, id: string): AllowRule {
  const entry = listRules(profiles, profile).find((it) => it.id === id);
  if (!entry) {
    throw new Refusal(
      `${profile} has no standing approval "${id}". See those that it has with: troupe -p ${profile} approvals list`,
      `${profile} 没有“${id}”这条规则，它可能已被撤销。`,
    );
  }
  const { list } = entry;
  const rules = profiles.settings(profile).approvals[list];
  const stays = rules.map((rule) => describeRule(list, rule).id !== id);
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
  return entry;
}

export const approvalHandlers: Handlers<typeof approvalApi, RunsContext> = {
  'approvals.list': ({ profiles }, { profile }) => listRules(profiles, profile),
  'approvals.add': ({ profiles }, { profile, list, pattern }) => addRule(profiles, profile, list, pattern),
  'approvals.revoke': ({ profiles }, { profile, id }) => revokeRule(profiles, profile, id),
};
