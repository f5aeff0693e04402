// The files that an agent says it delivers are looked for, and brought within the person's reach.
import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Backend, FileInfo } from '#backends/backend.ts';
import { writeWhole } from '#files/write.ts';
import { pathWithin } from '#host/base/files/paths.ts';
import type { Run, TaskClaim } from '#host/runs/run.ts';
import { noteGap } from '#host/state/changes/changes.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { unusedName } from '#host/workspaces/files/attachments.ts';
import { CACHES } from '#host/workspaces/folders/folder.ts';
import { localFolder } from '#host/workspaces/folders/local-folder.ts';
import { remoteFolder } from '#host/workspaces/folders/remote-folder.ts';
import { remoteShell } from '#host/workspaces/folders/remote-shell.ts';
import { syncChanges } from '#host/workspaces/folders/sync.ts';
import { taskFolder } from '#host/workspaces/layout.ts';
import { backendKind } from '#shared/backends.ts';
import { isPrivate } from '#shared/sandbox.ts';
import { LIMITS } from '#shared/workspace.ts';

export interface Artifact {
  /** Absolute on the backend once it is found, and until then as the agent wrote it. */
  path: string;
  info: FileInfo | null;
}

/** A relative path may be meant from the shell's directory or from the workspace. */
export async function findArtifact(
  { conversation, owner }: Run,
  backend: Backend,
  claimed: string,
): Promise<Artifact> {
  const { folder: own, workspace } = owner.target;
  const folders = [...new Set([readValue(conversation, 'shell')?.cwd, own, workspace])].filter(Boolean);
  const isWhole = isAbsolute(claimed) || claimed.startsWith('~/');
  for (const candidate of isWhole ? [claimed] : folders.map((folder) => `${folder}/${claimed}`)) {
    const path = await backend.resolve(candidate);
    const info = claimed.trim() ? await backend.files.stat(path) : null;
    if (info && info.kind !== 'special') return { path, info };
  }
  return { path: claimed, info: null };
}

/** Copies one to `target`, unless it is too large. */
async function bringHome(
  { home }: WorkContext,
  run: Run,
  backend: Backend,
  { path, info }: Artifact,
  target: string,
): Promise<boolean> {
  if (info?.kind === 'file') {
    if (info.size > LIMITS.syncedBytes) return false;
    await mkdir(dirname(target), { recursive: true });
    await writeWhole(target, await backend.files.read(path, LIMITS.syncedBytes));
    return true;
  }
  const remote = remoteFolder(remoteShell(backend, run.conversation.profile), path);
  const listing = await remote.list(CACHES);
  if (!listing || listing.values().reduce((sum, { size }) => sum + size, 0) > LIMITS.syncedBytes)
    return false;
  await mkdir(target, { recursive: true });
  const local = localFolder(home, target);
  await syncChanges(remote, local, (await local.list(CACHES)) ?? new Map(), listing);
  return true;
}

/** An earlier run's delivery of the same name is replaced, unless one is a file and the other a folder. */
function targetIn(folder: string, { path, info }: Artifact, kept: string[]): string {
  const isTaken = (target: string): boolean =>
    kept.includes(target) ||
    statSync(target, { throwIfNoEntry: false })?.isDirectory() === (info?.kind === 'file');
  return join(
    folder,
    unusedName(basename(path) || 'root', (name) => isTaken(join(folder, name))),
  );
}

/** Returns their paths on this machine. One that would go with its container or stay on another machine is copied here. */
export async function keepArtifacts(
  host: WorkContext,
  run: Run,
  { task, lease }: TaskClaim,
  backend: Backend,
  artifacts: Artifact[],
): Promise<string[]> {
  const { settings, workspace, mounts = [], sandbox } = run.owner.target;
  const { files } = backendKind(settings.backend);
  const mounted = [workspace, ...mounts.map(({ path }) => path)];
  const reachable = files === 'mounted' ? mounted.map((path) => ({ here: path, there: path })) : lease.copies;
  const kept: string[] = [];
  for (const artifact of new Map(artifacts.map((it) => [it.path, it])).values()) {
    const { path } = artifact;
    const copy = reachable.find(({ there }) => pathWithin(there, path) !== null);
    if (copy) kept.push(join(copy.here, pathWithin(copy.there, path) as string));
    else if (files === 'here' && !(sandbox && isPrivate(sandbox, path))) kept.push(path);
    else {
      const target = targetIn(taskFolder(host.home, 'delivered', task), artifact, kept);
      const isHome = await bringHome(host, run, backend, artifact, target);
      if (!isHome) noteGap(host.board, task, 'undelivered');
      kept.push(isHome ? target : path);
    }
  }
  return kept;
}
