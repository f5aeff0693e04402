import { randomUUID } from 'node:crypto';
import type { BackendSpec, Mount } from '#shared/backend.ts';
import { backendKind } from '#shared/backends.ts';
import type { Profiles } from '../profiles/profiles.ts';

/** What a backend is opened for. */
export interface Purpose {
  /** A path on the backend. */
  workspace: string;
  /** The id of the task or chat. Backends opened for the same work share its container or sandbox. */
  work: string;
  mounts?: Mount[];
  env?: Record<string, string>;
  scope?: string;
}

/** The one way from a profile to its backend. Settings and secrets are read afresh. */
export function backendSpec(profiles: Profiles, profile: string, purpose: Purpose): BackendSpec {
  const { workspace, work, mounts = [], scope = `${randomUUID()}/${work}` } = purpose;
  const { home } = profiles;
  const settings = profiles.expand(profile, profiles.settings(profile).terminal);
  const secrets = Object.entries(profiles.secrets(profile));
  const pick = (names: string[]): Record<string, string> =>
    Object.fromEntries(secrets.filter(([name]) => names.includes(name)));
  return {
    settings,
    workspace,
    mounts: [{ path: workspace, writable: true }, ...mounts],
    credentials: pick(Object.keys(backendKind(settings.backend).secrets)),
    owner: { home, profile, work },
    env: { ...pick(settings.env_passthrough), ...purpose.env, TROUPE_HOME: home, TROUPE_PROFILE: profile },
    scope,
  };
}
