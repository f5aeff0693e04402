// An agent's lasting Docker containers go when the person asks, and when its name is given up.
import type { BackendSpec } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Host } from '../host.ts';
import { backendSpec } from './spec.ts';

const remove = async (spec: BackendSpec): Promise<number> =>
  (await import('#backends/docker/remove.ts')).removeContainers(spec);

function dockerSpec({ profiles }: Host, profile: string): BackendSpec {
  const settings = { ...profiles.settings(profile).terminal, backend: 'docker', container_persistent: false };
  return backendSpec(profiles, profile, { settings, workspace: '/', work: 'removal' });
}

export function resetContainers(host: Host, profile: string): Promise<number> {
  if (host.runs.values().some(({ conversation }) => conversation.profile === profile)) {
    throw new Refusal(
      `${profile} is working now. Stop it, or wait until it is done.`,
      `${profile} 正在工作。请先停止它，或等它完成。`,
    );
  }
  return remove(dockerSpec(host, profile));
}

/** Otherwise the next agent of that name would inherit them. Neither broken settings nor a stopped engine prevent `work`. */
export async function leavingContainers<T>(host: Host, profile: string, work: () => Promise<T>): Promise<T> {
  let spec: BackendSpec | undefined;
  try {
    if (host.profiles.settings(profile).terminal.backend === 'docker') spec = dockerSpec(host, profile);
  } catch {
    return work();
  }
  const result = await work();
  if (spec) await remove(spec).catch(host.fault);
  return result;
}
