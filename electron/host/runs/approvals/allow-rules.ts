// What the person has allowed or forbidden for good. It is kept in the agent's config.yaml.
import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { isSeq } from 'yaml';
import { editConfig } from '#host/agents/profiles/config.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { putValue } from '#host/base/files/yaml-file.ts';
import type { Handlers } from '#host/base/handlers.ts';
import type { RunsContext } from '#host/runs/context.ts';
import type { approvalApi } from '#shared/api/approvals.ts';
import {
  type AllowRule,
  type ApprovalScope,
  type PassingFolder,
  RULE_LISTS,
  type RuleMatcher,
} from '#shared/approvals.ts';
import { Refusal } from '#shared/refusal.ts';
import type { PathNeed } from '#shared/sandbox.ts';
import type { Proposal } from './proposal.ts';

export const fingerprint = (rule: RuleMatcher): string =>
  hash(
    'sha256',
    JSON.stringify(
      typeof rule === 'string'
        ? rule
        : [
            rule.tool,
            rule.command,
            rule.directory,
            rule.backend,
            rule.paths,
            ...(rule.inside ? ['inside'] : []),
          ],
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

/** The scope with a name in place of a workspace that never comes again, so that it fits the next task's too. */
export function forAnyTask(scope: ApprovalScope, passing: PassingFolder | undefined): ApprovalScope {
  if (!passing) return scope;
  const named = (text: string): string => text.replaceAll(passing.path, () => passing.name);
  const { command, directory, paths } = scope;
  return {
    ...scope,
    ...(command && { command: named(command) }),
    ...(directory && { directory: named(directory) }),
    ...(paths && { paths: paths.map(named) }),
  };
}

/** Expansions that can set a variable on their way. */
const MAY_ASSIGN = /\$[{[]|\(\(/;

/** The steps that patterns must cover. Outside the sandbox that is all of them, and they must tell the whole story. */
function stepsAtStake({ scope, findings, steps, leaving, setsVariables }: Proposal): string[] | null {
  if (!leaving) return findings.map(({ step }) => step);
  const isUnclear =
    setsVariables || MAY_ASSIGN.test(scope.command) || findings.some(({ risk }) => risk === 'unclear');
  return isUnclear || steps.length === 0 ? null : steps.filter((step) => !/^&?>>? \/dev\/null$/.test(step));
}

/** A pattern allows single steps, so that it cannot carry the rest of a chain through. */
export function isAllowed(rules: RuleMatcher[], proposal: Proposal, passing?: PassingFolder): boolean {
  const patterns = rules.filter((rule) => typeof rule === 'string');
  const scopes = [proposal.scope, forAnyTask(proposal.scope, passing)];
  return (
    stepsAtStake(proposal)?.every((step) => patterns.some((pattern) => fits(pattern, step))) ||
    rules.some((rule) => typeof rule !== 'string' && scopes.some((scope) => covers(rule, scope)))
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

/** Adds to a list in the agent's settings. In place where it can, so that the comments on other entries stay. */
function addTo(
  profiles: Profiles,
  profile: string,
  path: string[],
  present: unknown[],
  entry: unknown,
): void {
  editConfig(profiles, profile, (document) => {
    const node = document.getIn(path, true);
    if (isSeq(node) && node.items.length > 0) node.add(document.createNode(entry));
    else putValue(document, path, [...present, entry]);
  });
}

export function addRule(
  profiles: Profiles,
  profile: string,
  list: AllowRule['list'],
  rule: RuleMatcher,
): AllowRule {
  const entry = describeRule(list, rule);
  if (listRules(profiles, profile).some(({ id }) => id === entry.id)) return entry;
  addTo(profiles, profile, ['approvals', list], profiles.settings(profile).approvals[list], rule);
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

/** Lets the agent's sandbox use a path from its next run on. */
export function allowPath(profiles: Profiles, profile: string, { path, access }: PathNeed): void {
  const list = access === 'write' ? 'writable' : 'readable';
  const present = profiles.settings(profile).terminal[list];
  if (access === 'write') mkdirSync(path, { recursive: true });
  if (!present.includes(path)) addTo(profiles, profile, ['terminal', list], present, path);
}
