// An agent's sandbox, as the person is told of it.
import { existsSync } from 'node:fs';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { realPath } from '#host/base/files/paths.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { presetOf } from '#shared/runtimes.ts';
import type { AgentSandbox, ListedPath, SandboxProblem } from '#shared/sandbox.ts';
import { sandboxModeOf, sandboxStatus } from './confine.ts';
import { listedPath } from './links.ts';
import { credentialPaths } from './person.ts';
import { mayBeGiven } from './policy.ts';
import { isVendors } from './vendor.ts';

const modeOf = (profiles: Profiles, profile: string): AgentSandbox['mode'] =>
  sandboxModeOf(profiles, { profile, settings: profiles.settings(profile).terminal });

/** The modes of these agents, without those whose settings cannot be read. */
export const sandboxModes = (profiles: Profiles, names = profiles.names()): AgentSandbox['mode'][] =>
  names.filter((name) => !profiles.describe(name).problem).map((name) => modeOf(profiles, name));

export async function fallbackOf(host: WorkspacesContext, profile?: string): Promise<SandboxProblem | null> {
  if (!sandboxModes(host.profiles, profile ? [profile] : undefined).includes('auto')) return null;
  const status = await sandboxStatus(host);
  return status.ok ? null : status;
}

function stateOf(profiles: Profiles, profile: string, works: boolean): AgentSandbox['state'] {
  const { backend, sandbox = profiles.team().terminal.sandbox } = profiles.settings(profile).terminal;
  const mode = modeOf(profiles, profile);
  if (backend !== 'local') return 'elsewhere';
  if (!mode) return sandbox === false ? 'off' : 'unguarded';
  if (works) return 'on';
  return mode === true ? 'blocked' : 'failed';
}

export async function describeSandbox(host: WorkspacesContext, profile: string): Promise<AgentSandbox> {
  const { profiles, home } = host;
  const status = await sandboxStatus(host, { fresh: true });
  const { writable, readable, network } = profiles.settings(profile).terminal;
  const real = (path: string): string => realPath(listedPath(profiles, profile, path));
  const listed = (path: string): ListedPath => ({ path, ignored: !mayBeGiven(home, real(path)) });
  const shown = new Set([...writable, ...readable].map(real));
  const vendor = presetOf(profiles.settings(profile).runtime.name);
  return {
    mode: modeOf(profiles, profile),
    state: stateOf(profiles, profile, status.ok),
    status,
    writable: writable.map(listed),
    readable: readable.map(listed),
    hidden: [
      home,
      ...credentialPaths().filter(
        (path) => existsSync(path) && !shown.has(realPath(path)) && !isVendors(vendor, path),
      ),
    ],
    network,
  };
}
