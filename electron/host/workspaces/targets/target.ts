// Which machine an agent's commands and files are on, and what it takes to open a backend there.
import { hash, randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { expandHome } from '#backends/local/expand-home.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { runsOf, settingsOfRun } from '#host/state/board/run-records.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { sandboxFolder, TASK_AREAS } from '#host/workspaces/layout.ts';
import type { BackendSpec, Mount } from '#shared/backend.ts';
import { backendKind, type BackendKind, isBackendName, machineName } from '#shared/backends.ts';
import type { SandboxPolicy } from '#shared/sandbox.ts';
import type { TerminalSettings } from '#shared/settings.ts';

/** An agent on one of its backends. */
export interface AgentBackend {
  profile: string;
  /** With `${NAME}` as written. */
  settings: TerminalSettings;
}

/** Where a task or chat works. It holds no secret, so it can be stored. */
export interface BackendTarget extends AgentBackend {
  /** A path on the backend. */
  workspace: string;
  /** Where commands start, when that is a subfolder of the workspace, such as one package of a monorepo. */
  folder?: string;
  /** Variables for every command, such as a worktree's port. */
  env?: Record<string, string>;
  /** Backends opened for the same work, such as a task's id, share its container or sandbox. */
  work: string;
  mounts?: Mount[];
  /** Set by `confine`, for the local backend. */
  sandbox?: RunSandbox;
  /** The sandbox was wanted and could not start, so commands run with the person's rights. */
  sandboxFailed?: true;
}

export const workingFolder = ({ folder, workspace }: BackendTarget): string => folder ?? workspace;

/** A policy that no backend has been opened with yet. */
export interface RunSandbox extends Omit<SandboxPolicy, 'controlFolder'> {
  /** The person's git folders that it is shown mirrors of, each with the one that holds its refs and objects. */
  mirrored?: { real: string; store: string }[];
}

/**
 * A container's mounts cannot change, so one that serves all of an agent's tasks is given the folders that hold theirs.
 * Work in any other folder has a lasting container of its own.
 */
function lastingMounts(home: string, folder: string, needed: Mount[]): Mount[] {
  const usual = [
    { path: join(folder, 'workspace'), writable: true },
    ...TASK_AREAS.map((area) => ({ path: join(home, 'kanban', area), writable: area === 'workspaces' })),
  ];
  for (const { path } of usual) mkdirSync(path, { recursive: true });
  const isCovered = (mount: Mount): boolean =>
    usual.some(
      ({ path, writable }) => (mount.path + sep).startsWith(path + sep) && (writable || !mount.writable),
    );
  return [...usual, ...needed.filter((mount) => !isCovered(mount))];
}

/** The one way from a profile to its backend. Settings and secrets are read afresh. */
export function backendSpec(
  profiles: Profiles,
  target: BackendTarget,
  { env, scope = `${randomUUID()}/${target.work}` }: Partial<Pick<BackendSpec, 'env' | 'scope'>> = {},
): BackendSpec {
  const { profile, workspace, work, mounts = [] } = target;
  const { home } = profiles;
  const settings = profiles.expand(profile, target.settings);
  const secrets = Object.entries(profiles.secrets(profile));
  const pick = (names: string[]): Record<string, string> =>
    Object.fromEntries(secrets.filter(([name]) => names.includes(name)));
  const kind = backendKind(settings.backend);
  const folder = profiles.dir(profile);
  const needed = [{ path: workspace, writable: true }, ...mounts];
  const variables = (kind.variables ?? []).flatMap((name) =>
    process.env[name] ? [[name, process.env[name]]] : [],
  );
  // In the person's own order, with the virtual environment that they have activated first.
  const path = kind.files === 'here' &&
    process.platform !== 'win32' &&
    process.env.PATH && { PATH: process.env.PATH };
  const isShared = settings.backend === 'docker' && settings.container_persistent;
  return {
    settings,
    workspace: workingFolder(target),
    mounts: isShared ? lastingMounts(home, folder, needed) : needed,
    credentials: { ...Object.fromEntries(variables), ...pick(Object.keys(kind.secrets)) },
    owner: { home, profile, folder, work },
    env: {
      // Nobody is there to close an editor, as `git rebase --continue` would open.
      GIT_EDITOR: 'true',
      GIT_SEQUENCE_EDITOR: 'true',
      ...path,
      ...pick(settings.env_passthrough),
      ...target.env,
      ...env,
      TROUPE_HOME: home,
      TROUPE_PROFILE: profile,
    },
    scope,
    // A scope begins with a worker's and a session's, and their backends that have one policy share a sandbox.
    sandbox: target.sandbox && {
      ...target.sandbox,
      controlFolder: join(
        sandboxFolder(home, 'live'),
        `${scope.split('/', 2).join('-')}-${hash('sha256', JSON.stringify(target.sandbox)).slice(0, 8)}`,
      ),
    },
  };
}

/** Null stands for no agent, and so for this machine. */
export const backendOf = (profiles: Profiles, profile: string | null): AgentBackend | null =>
  profile !== null && profiles.has(profile)
    ? { profile, settings: profiles.settings(profile).terminal }
    : null;

/** Today's settings while they name the run's machine, since its key may have changed; otherwise those that it had. */
export function backendOfRun(
  { board, profiles }: WorkspacesContext,
  run: { id: number; profile: string },
): AgentBackend | null {
  const now = backendOf(profiles, run.profile);
  const settings = settingsOfRun(board, run.id);
  if (!now || !settings) return now;
  return machineName(settings) === machineName(now.settings) ? now : { ...now, settings };
}

/** A backend that is misspelt runs nothing, so has no remote files. */
export const filesAt = (backend: AgentBackend | null): BackendKind['files'] =>
  backend && isBackendName(backend.settings.backend) ? backendKind(backend.settings.backend).files : 'here';

/** Whether the files are in a sandbox that is thrown away when it goes idle. */
export const isEphemeral = (backend: AgentBackend | null): boolean =>
  backend?.settings.backend === 'modal' ||
  (backend?.settings.backend === 'daytona' && !backend.settings.container_persistent);

/** Where a card's workspace is. A scratch workspace is always on this machine. */
export function workspaceBackendOf(host: WorkspacesContext, card: TaskRow): AgentBackend | null {
  if (card.workspaceKind === 'scratch') return null;
  const worked = runsOf(host.board, card.id).findLast(({ role }) => role === 'work');
  return worked ? backendOfRun(host, worked) : backendOf(host.profiles, card.assignee);
}

/** `terminal.cwd`, where a relative path is inside the profile's `workspace/`, or on a remote machine inside its home. */
export function configuredFolder(profiles: Profiles, backend: AgentBackend): string | undefined {
  const cwd = profiles.expand(backend.profile, backend.settings.cwd);
  if (!cwd) return undefined;
  if (filesAt(backend) === 'remote') return cwd.startsWith('/') ? cwd : `~/${cwd.replace(/^~(\/|$)/, '')}`;
  return resolve(profiles.dir(backend.profile), 'workspace', expandHome(cwd));
}
