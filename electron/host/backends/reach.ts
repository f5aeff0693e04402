// Getting a backend ready before anything runs on it: its image fetched, and its host key accepted.
import type { Backend, BackendDescription } from '#backends/backend.ts';
import { openBackend } from '#backends/index.ts';
import { trustHost, UnknownHost } from '#backends/ssh/known-hosts.ts';
import type { BackendTest } from '#shared/api/backends.ts';
import type { HostKey } from '#shared/backend.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { isLive, type OpenRun } from '../board/run-records.ts';
import { blockCard } from '../board/steer.ts';
import type { Host } from '../host.ts';
import { addItem, itemOfCall } from '../inbox/items.ts';
import type { ToolGate } from '../runs/gates.ts';
import { declarations } from '../tools/catalog.ts';
import { CONSENT, isYes, seekConsent } from './consent.ts';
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
  const backend = openBackend(backendSpec(host.profiles, profile, site), null);
  const show = (doing: Phrase | null): void => host.emit({ type: 'backend.progress', profile, doing });
  try {
    await backend.prepare(show).finally(() => show(null));
    return await work(backend);
  } finally {
    await backend.close();
  }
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

const question = ({ host, fingerprint }: HostKey): string =>
  `Trust the SSH host ${host}? It is new to this computer. Its key's fingerprint is ${fingerprint}`;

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

  let consent = false as ReturnType<typeof seekConsent>;
  const accepts = (key: HostKey): boolean =>
    (consent = seekConsent({ ...context, key: `${context.key}:${key.line}` }, question(key))) === true;
  try {
    const refused = await trusting(accepts, () => reach(host, profile, run.site, async () => {}));
    if (refused)
      return consent === 'awaiting'
        ? consent
        : { text: `The person did not accept the key of ${refused.hostKey.host}.`, isError: true };
  } catch (error) {
    return { text: phraseOf(error).en, isError: true };
  }
  prepared.set(host, known.add(identity));
  return undefined;
};

/** For the work that a task's run does before its first tool call. A new host parks the task on a question. */
export async function askingAboutHosts<T>(
  { board }: Host,
  run: Pick<OpenRun, 'id' | 'task' | 'profile'>,
  work: () => Promise<T>,
): Promise<T> {
  const { task, profile } = run;
  const callOf = (key: HostKey): string => `${task}:${key.line}`;
  const answerAbout = (key: HostKey): string | null => itemOfCall(board, callOf(key))?.answer ?? null;
  const outcome = await trusting((key) => isYes(answerAbout(key)), work);
  if (!(outcome instanceof UnknownHost)) return outcome;

  const key = outcome.hostKey;
  if (answerAbout(key) === null && isLive(board, run.id)) {
    const en = question(key);
    const zh = `要信任 SSH 主机 ${key.host} 吗？本机此前未连接过它，其密钥指纹为 ${key.fingerprint}`;
    board.db.transaction(() => {
      blockCard(board, task, profile, { en, zh }, { outcome: 'parked' });
      addItem(board, {
        ...CONSENT,
        task,
        profile,
        session: null,
        message: en,
        detail: { phrase: { en, zh } },
        call: callOf(key),
      });
    });
  }
  throw outcome;
}
