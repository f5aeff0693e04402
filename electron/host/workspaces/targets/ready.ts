// Getting a backend ready before anything runs on it: its image fetched, and its host key accepted.
import type { Backend, BackendDescription } from '#backends/backend.ts';
import { withBackend } from '#backends/index.ts';
import { trustHost, UnknownHost } from '#backends/ssh/known-hosts.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import type { BackendTest } from '#shared/api/backends.ts';
import type { HostKey } from '#shared/backend.ts';
import type { Phrase } from '#shared/refusal.ts';
import { backendSpec, type BackendTarget } from './target.ts';

export async function withReadyBackend<T>(
  host: WorkspacesContext,
  target: BackendTarget,
  work: (backend: Backend) => Promise<T>,
): Promise<T> {
  const show = (doing: Phrase | null): void =>
    host.emit({ type: 'backend.progress', profile: target.profile, doing });
  return withBackend(backendSpec(host.profiles, target), async (backend) => {
    await backend.prepare(show).finally(() => show(null));
    return await work(backend);
  });
}

/** Does `work`, again after each new host on its way that is accepted. Gives the first that is not. */
export async function trustingHosts<T>(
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

export const describeBackend = (
  host: WorkspacesContext,
  target: BackendTarget,
): Promise<BackendDescription> => withReadyBackend(host, target, (backend) => backend.describe());

export async function testBackend(
  host: WorkspacesContext,
  target: BackendTarget,
  trust?: string,
): Promise<BackendTest> {
  const found = await trustingHosts(
    ({ fingerprint }) => fingerprint === trust,
    () => describeBackend(host, target),
  );
  if (!(found instanceof UnknownHost)) return { kind: 'reached', ...found };
  return { kind: 'unknown_host', host: found.hostKey.host, fingerprint: found.hostKey.fingerprint };
}
