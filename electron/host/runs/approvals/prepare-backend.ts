// Before a call that uses a backend other than this computer: its image is fetched, and its host key approved.
import type { RunsContext, ToolGate } from '#host/runs/context.ts';
import type { Run } from '#host/runs/run.ts';
import type { Outcome } from '#host/runs/tool.ts';
import { noteRemoteTarget } from '#host/state/board/run-records.ts';
import { trustingHosts, withReadyBackend } from '#host/workspaces/targets/ready.ts';
import type { Approval } from '#shared/approvals.ts';
import type { HostKey } from '#shared/backend.ts';
import { backendKind } from '#shared/backends.ts';
import { phraseOf } from '#shared/refusal.ts';
import { requireApproval } from './gate.ts';

/** The settings that each host has already seen work. */
const prepared = new WeakMap<RunsContext, Set<string>>();

export const hostApproval = ({ host, fingerprint }: HostKey): Approval => ({
  tool: 'ssh',
  command: `${host} ${fingerprint}`,
  risks: ['host'],
  repeatable: false,
});

/** Before anything starts there, so that it can be ended even if the agent's settings change meanwhile. */
export function noteRemoteRun({ board }: RunsContext, { owner: { target }, worker }: Run): void {
  if (backendKind(target.settings.backend).remoteProcesses) noteRemoteTarget(board, worker.scope, target);
}

export const prepareBackend: ToolGate = async (context, tool) => {
  if (!tool.usesBackend) return undefined;
  const { host, run } = context;
  const { target } = run.owner;
  noteRemoteRun(host, run);
  const known = prepared.get(host) ?? new Set();
  const identity = JSON.stringify([target.profile, target.settings]);
  if (target.settings.backend === 'local' || known.has(identity)) return undefined;

  let objection: Outcome | undefined;
  const accepts = (key: HostKey): boolean => !(objection = requireApproval(context, hostApproval(key)));
  try {
    if (await trustingHosts(accepts, () => withReadyBackend(host, target, async () => {}))) return objection;
  } catch (error) {
    return { text: phraseOf(error).en, isError: true };
  }
  prepared.set(host, known.add(identity));
  return undefined;
};
