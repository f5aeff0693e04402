// Where a run's next command would run, in the terms that the classifier needs.
import { existsSync, lstatSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { withBackend } from '#backends/index.ts';
import { isInHome, pathsOn } from '#backends/shell/paths.ts';
import { realPath } from '#host/base/files/paths.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { unrestorableIn } from '#host/runs/recording/recording.ts';
import type { Run } from '#host/runs/run.ts';
import { backendSpec, type RunSandbox } from '#host/workspaces/targets/target.ts';
import type { ShellState } from '#shared/backend.ts';
import { backendKind } from '#shared/backends.ts';
import { isPrivate } from '#shared/sandbox.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import type { Setting } from './classify/index.ts';
import type { Recording } from './classify/losses.ts';
import type { Boundaries } from './classify/places.ts';

const TEMP = ['/tmp', '/var/tmp', '/dev/shm'];

/** Asking the remote machine would cost a round trip a command. Its shell's directory nearly always tells. */
function remoteHome(workspace: string, cwd: string): string {
  const start = isInHome(workspace) && workspace !== '~' ? cwd.indexOf(workspace.slice(1)) : -1;
  if (start > 1) return cwd.slice(0, start);
  return (
    [workspace, cwd].map((path) => /^\/((home|Users)\/[^/]+|root)(?=\/|$)/.exec(path)?.[0]).find(Boolean) ??
    '/~'
  );
}

function sharedFolders({ backend, docker_volumes }: TerminalSettings, troupeHome: string): string[] | null {
  if (backend === 'local' || backend === 'ssh') return null;
  const volumes = backend === 'docker' ? docker_volumes : [];
  return [troupeHome, ...volumes.flatMap((volume) => /:(\/[^:]*)/.exec(volume)?.[1] ?? [])];
}

/** What cannot be looked at is taken to be a file, so that it asks. */
async function kindAt(
  { profiles }: RunsContext,
  { owner: { target } }: Run,
  path: string,
): ReturnType<Recording['kindAt']> {
  try {
    if (backendKind(target.settings.backend).files !== 'remote' && process.platform !== 'win32') {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats ? (stats.isDirectory() ? 'folder' : 'file') : null;
    }
    const info = await withBackend(backendSpec(profiles, target), ({ files }) =>
      files.stat(path.replace(/^\/~/, '~')),
    );
    return info && (info.kind === 'folder' ? 'folder' : 'file');
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOTDIR' ? null : 'file';
  }
}

export const recordingOf = (host: RunsContext, run: Run, { boundaries }: Setting): Recording => ({
  workspace: boundaries.workspace,
  unrestorable: unrestorableIn(run),
  kindAt: (path) => kindAt(host, run, path),
});

export function settingOf(
  host: RunsContext,
  run: Run,
  shell: ShellState | null,
  sandbox: RunSandbox | undefined,
): Setting {
  const { settings, workspace: given, mounts = [], env } = run.owner.target;
  const { profile } = run.conversation;
  const { files } = backendKind(settings.backend);
  const isHere = files === 'here';
  const there = pathsOn(settings.backend);
  const follow = isHere && process.platform !== 'win32' ? realPath : (path: string): string => path;
  const home = isHere ? follow(there(homedir())) : remoteHome(given, shell?.cwd ?? '');
  const place = (path: string): string => follow(isInHome(path) ? home + path.slice(1) : there(path));

  const troupe = { home: place(host.home), profile, inputs: mounts.map(({ path }) => place(path)) };
  const boundaries: Boundaries = {
    workspace: place(given),
    lasting: env?.TROUPE_SCHEDULE_FOLDER && place(env.TROUPE_SCHEDULE_FOLDER),
    home,
    temp: (isHere ? [tmpdir(), ...TEMP] : TEMP).map(place),
    troupe: files === 'remote' ? null : troupe,
    shared: sharedFolders(settings, troupe.home),
    followLinks: follow,
  };
  // A shell whose directory has gone starts again in the workspace.
  const exists = (path: string): boolean =>
    existsSync(path) || (sandbox !== undefined && isPrivate(sandbox, path));
  const isLost = !shell || (isHere && process.platform !== 'win32' && !exists(shell.cwd));
  const exported = Object.entries(shell?.exports ?? {}).map(([name, value]) => [name, value ?? '']);
  return {
    boundaries,
    cwd: isLost ? place(run.owner.target.folder ?? given) : place(shell.cwd),
    variables: {
      TMPDIR: boundaries.temp[0] ?? '',
      TROUPE_HOME: troupe.home,
      TROUPE_PROFILE: profile,
      ...sandbox?.env,
      ...run.owner.target.env,
      ...run.owner.env,
      ...Object.fromEntries(exported),
    },
  };
}
