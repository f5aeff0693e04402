import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { BackendSpec, Mount } from '#shared/backend.ts';
import { backendKind } from '#shared/backends.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import type { Profiles } from '../profiles/profiles.ts';

/** Where a task or chat works. It holds no secret, so it can be stored. */
export interface Site {
  /** With `${NAME}` as written. */
  settings: TerminalSettings;
  /** A path on the backend. */
  workspace: string;
  /** Backends opened for the same work, such as a task's id, share its container or sandbox. */
  work: string;
  mounts?: Mount[];
}

/** What a backend is opened for. Without settings, it is the profile's own. */
export interface Purpose extends Omit<Site, 'settings'> {
  settings?: TerminalSettings;
  env?: Record<string, string>;
  scope?: string;
}

/**
 * A container's mounts cannot change, so one that serves all of an agent's tasks is given the folders that hold theirs.
 * Work in any other folder has a lasting container of its own.
 */
function lastingMounts(home: string, folder: string, needed: Mount[]): Mount[] {
  const usual = [
    { path: join(folder, 'workspace'), writable: true },
    { path: join(home, 'kanban', 'workspaces'), writable: true },
    { path: join(home, 'kanban', 'attachments'), writable: false },
    { path: join(home, 'kanban', 'delivered'), writable: false },
  ];
  for (const { path } of usual) mkdirSync(path, { recursive: true });
  const isCovered = (mount: Mount): boolean =>
    usual.some(
      ({ path, writable }) => (mount.path + sep).startsWith(path + sep) && (writable || !mount.writable),
    );
  return [...usual, ...needed.filter((mount) => !isCovered(mount))];
}

/** The one way from a profile to its backend. Settings and secrets are read afresh. */
export function backendSpec(profiles: Profiles, profile: string, purpose: Purpose): BackendSpec {
  const { workspace, work, mounts = [], scope = `${randomUUID()}/${work}` } = purpose;
  const { home } = profiles;
  const settings = profiles.expand(profile, purpose.settings ?? profiles.settings(profile).terminal);
  const secrets = Object.entries(profiles.secrets(profile));
  const pick = (names: string[]): Record<string, string> =>
    Object.fromEntries(secrets.filter(([name]) => names.includes(name)));
  const kind = backendKind(settings.backend);
  const folder = profiles.dir(profile);
  const needed = [{ path: workspace, writable: true }, ...mounts];
  const variables = (kind.variables ?? []).flatMap((name) =>
    process.env[name] ? [[name, process.env[name]]] : [],
  );
  const isShared = settings.backend === 'docker' && settings.container_persistent;
  return {
    settings,
    workspace,
    mounts: isShared ? lastingMounts(home, folder, needed) : needed,
    credentials: { ...Object.fromEntries(variables), ...pick(Object.keys(kind.secrets)) },
    owner: { home, profile, folder, work },
    env: { ...pick(settings.env_passthrough), ...purpose.env, TROUPE_HOME: home, TROUPE_PROFILE: profile },
    scope,
  };
}
