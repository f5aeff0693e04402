// Getting a backend ready before anything runs on it: its image fetched, and its host key accepted.
import type { Backend, BackendDescription } from '#backends/backend.ts';
import { withBackend } from '#backends/index.ts';
import { trustHost, UnknownHost } from '#backends/ssh/known-hosts.ts';
import type { BackendTest } from '#shared/api/backends.ts';
import type { Approval } from '#shared/approvals.ts';
import type { HostKey } from '#shared/backend.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { approvalItem, APPROVED, requireApproval } from '../approvals/gate.ts';
import { isLive, type RunRef } from '../board/run-records.ts';
import { blockCard } from '../board/steer.ts';
import type { Host } from '../host.ts';
import { addItem, itemOfCall } from '../inbox/items.ts';
import type { ToolGate } from '../runs/gates.ts';
import { declarations } from '../tools/catalog.ts';
import type { Outcome } from '../tools/host-tool.ts';
import { noteFarRun } from './far-runs.ts';
import { backendSpec, type Site } from './spec.ts';

const BACKEND_TOOLSETS = new Set(['terminal', 'file', 'code_execution']);

/** The settings that each host has already seen work. */
const prepared = new WeakMap<Host, Set<string>>();

export async function reach<T>(
  host: Host,
  profile: string,
  site: Site,
  work: (backend: Backend) => Promise<T>,
): Promise<T> {
  const show = (doing: Phrase | null): void => host.emit({ type: 'backend.progress', profile, doing });
  return withBackend(backendSpec(host.profiles, profile, site), async (backend) => {
    await backend.prepare(show).finally(() => show(null));
    return await work(backend);
  });
}

/** Does `work`, again after each new host on its way that is accepted. Gives the first that is not. */
async function trusting<T>(
  accepts: (key: HostKey) => boolean,
  work: () => Promise<T>,
): Promise<T | UnknownHost> {
  const trusted = new Set<string>();
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UnknownHost) || trusted.has(error.hostKey.line)) throw error;
      if (!accepts(error.hostKey)) return error;
      await trustHost(error.hostKey);
      trusted.add(error.hostKey.line);
    }
  }
}

const approvalOf = ({ host, fingerprint }: HostKey): Approval => ({
  tool: 'ssh',
  command: `${host} ${fingerprint}`,
  risks: ['host'],
  repeatable: false,
});

export const describeBackend = (host: Host, profile: string, site: Site): Promise<BackendDescription> =>
  reach(host, profile, site, (backend) => backend.describe());

export async function testBackend(
  host: Host,
  profile: string,
  site: Site,
  trust?: string,
): Promise<BackendTest> {
  const found = await trusting(
    ({ fingerprint }) => fingerprint === trust,
    () => describeBackend(host, profile, site),
  );
  if (!(found instanceof UnknownHost)) return { kind: 'reached', ...found };
  return { kind: 'unknown_host', host: found.hostKey.host, fingerprint: found.hostKey.fingerprint };
}

export const prepareBackend: ToolGate = async (context, name) => {
  const { host, run } = context;
  const { profile } = run.conversation;
  const touches = BACKEND_TOOLSETS.has(declarations.get(name)?.toolset ?? '');
  // Finishing runs the task's checks.
  if (touches || name === 'kanban_complete') noteFarRun(host, run);
  const known = prepared.get(host) ?? new Set();
  const identity = JSON.stringify([profile, run.site.settings]);
  if (!touches || run.site.settings.backend === 'local' || known.has(identity)) return undefined;

  let objection: Outcome | undefined;
  const accepts = (key: HostKey): boolean => !(objection = requireApproval(context, approvalOf(key)));
  try {
    if (await trusting(accepts, () => reach(host, profile, run.site, async () => {}))) return objection;
  } catch (error) {
    return { text: phraseOf(error).en, isError: true };
  }
  prepared.set(host, known.add(identity));
  return undefined;
};

/** For the work that a task's run does before its first tool call. A new host parks the task on an approval. */
export async function askingAboutHosts<T>({ board }: Host, run: RunRef, work: () => Promise<T>): Promise<T> {
  const { task, profile } = run;
  const callOf = (key: HostKey): string => `${task}:${key.line}`;
  const answerAbout = (key: HostKey): string | null => itemOfCall(board, callOf(key))?.answer ?? null;
  const outcome = await trusting((key) => answerAbout(key) === APPROVED, work);
  if (!(outcome instanceof UnknownHost)) return outcome;

  const key = outcome.hostKey;
  if (answerAbout(key) === null && isLive(board, run.id)) {
    const item = approvalItem(approvalOf(key));
    board.db.transaction(() => {
      blockCard(board, task, profile, item.detail?.phrase ?? outcome.phrase, { outcome: 'parked' });
      addItem(board, { ...item, task, profile, session: null, call: callOf(key) });
    });
  }
  throw outcome;
}
