// What is left to ask about an action once the run has a sandbox, and on which side of it the action would run.
import { isShadowed } from '#backends/sandbox/own-temp.ts';
import { realPath } from '#host/base/files/paths.ts';
import { projectOfRun } from '#host/runs/project.ts';
import { unrestorableIn } from '#host/runs/recording/recording.ts';
import type { CallContext } from '#host/runs/tool.ts';
import { latestRefusals } from '#host/state/sessions/calls.ts';
import type { RunSandbox } from '#host/workspaces/targets/target.ts';
import type { ShellState } from '#shared/backend.ts';
import { isPrivate, isWithin, type PathNeed, permits } from '#shared/sandbox.ts';
import type { Action } from '#shared/tools/declare.ts';
import type { Finding } from './classify/scope.ts';
import { containmentOf, lackOf, pathsToOffer } from './containment.ts';
import { type Proposal, proposalOf } from './proposal.ts';

/** A refusal that is older than this many calls is no longer what the agent asks about. */
const RECENT_CALLS = 3;

/** A file tool names its one path, so the policy itself can tell that it would be refused. */
function refusedFile(
  { host }: CallContext,
  policy: RunSandbox,
  { scope, steps: [step = ''] }: Proposal,
  access: PathNeed['access'],
): Finding[] {
  const path = realPath(scope.command);
  if (isPrivate(policy, path) ? !isShadowed(policy, path) : permits(policy, { path, access })) return [];
  const toRead = isPrivate(policy, path) ? 'unsandboxed' : 'credentials';
  const risk = isWithin(realPath(host.home), path) ? 'troupe' : access === 'read' ? toRead : 'outside';
  return [{ risk, step, path, access, restorable: false }];
}

/** `proposal` is the action as it would run inside. */
export async function underSandbox(
  context: CallContext,
  policy: RunSandbox,
  action: Extract<Action, { kind: 'command' | 'code' | 'file' }>,
  proposal: Proposal,
  shell: ShellState | null,
): Promise<Proposal> {
  const { host, run } = context;
  const asksToLeave = action.kind === 'command' && action.unsandboxed === true;
  const refused =
    action.kind === 'file' && proposal.findings.length === 0
      ? refusedFile(context, policy, proposal, action.access)
      : [];
  const findings = [...proposal.findings, ...refused];
  if (findings.length === 0 && !asksToLeave) return proposal;

  const isRecorded = unrestorableIn(run).every(({ reason }) => reason === 'cache' || reason === 'repository');
  const { inside = [], outside = [] } = Object.groupBy(findings, (it) =>
    containmentOf(policy, it, isRecorded),
  );
  // With approvals off nobody is asked, so nothing leaves that has not asked to.
  const isUnwatched = host.profiles.settings(run.conversation.profile).approvals.mode === 'off';
  if (!asksToLeave && (outside.length === 0 || isUnwatched))
    return { ...proposal, scope: { ...proposal.scope, inside: true }, findings: inside };

  // Outside, the shell has none of the agent's exports, so the same words may name other paths.
  const there = await proposalOf(
    context,
    proposal.scope.tool,
    action,
    shell && !isPrivate(policy, shell.cwd) ? { ...shell, exports: {} } : null,
    undefined,
  );
  const own: Finding[] =
    asksToLeave || there.findings.length + refused.length === 0
      ? [{ risk: 'unsandboxed', step: '', restorable: false }]
      : [];
  const lacking = outside.length > 0 ? outside.map(lackOf) : latestRefusals(run.conversation, RECENT_CALLS);
  const needs = pathsToOffer(host.home, policy, lacking);
  return {
    ...there,
    findings: [...there.findings, ...refused, ...own],
    leaving: {
      outside: true,
      ...(asksToLeave && action.reason && { reason: action.reason }),
      ...(needs.length > 0 && { needs, project: projectOfRun(host, run) ?? undefined }),
    },
  };
}
