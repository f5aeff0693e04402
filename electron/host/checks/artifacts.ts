// The files that an agent says it delivers are looked for, and brought within the person's reach.
import { statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Backend, FileInfo } from '#backends/backend.ts';
import { backendKind } from '#shared/backends.ts';
import { LIMITS } from '#shared/workspace.ts';
import { noteGap } from '../changes/changes.ts';
import type { Host } from '../host.ts';
import type { Run } from '../runs/run.ts';
import { readValue } from '../sessions/sessions.ts';
import { unusedName } from '../workspaces/attachments.ts';
import { carry } from '../workspaces/carry.ts';
import { farFolder } from '../workspaces/far-folder.ts';
import { farShell } from '../workspaces/far-shell.ts';
import { CACHES } from '../workspaces/folder.ts';
import { pathWithin, taskFolder } from '../workspaces/layout.ts';
import { localFolder } from '../workspaces/local-folder.ts';
import type { Stay } from '../workspaces/stay.ts';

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
  const folders = [readValue(conversation, 'shell')?.cwd ?? owner.workspace, owner.workspace];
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
  { home }: Host,
  run: Run,
  backend: Backend,
  { path, info }: Artifact,
  target: string,
): Promise<boolean> {
  if (info?.kind === 'file') {
    if (info.size > LIMITS.carriedBytes) return false;
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, await backend.files.read(path, LIMITS.carriedBytes));
    return true;
  }
  const far = farFolder(farShell(backend, run.conversation.profile), path);
  const listing = await far.list(CACHES);
  if (!listing || listing.values().reduce((sum, { size }) => sum + size, 0) > LIMITS.carriedBytes)
    return false;
  await mkdir(target, { recursive: true });
  const near = localFolder(home, target);
  await carry(far, near, (await near.list(CACHES)) ?? new Map(), listing);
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

/** Returns their paths on this machine. One that would go with its container or stay afar is copied here. */
export async function keepArtifacts(
  host: Host,
  { run, task, stay }: { run: Run; task: string; stay: Stay },
  backend: Backend,
  artifacts: Artifact[],
): Promise<string[]> {
  const { files } = backendKind(run.site.settings.backend);
  const mounted = [stay.workspace, ...stay.mounts.map(({ path }) => path)];
  const reachable = files === 'mounted' ? mounted.map((path) => ({ here: path, there: path })) : stay.copies;
  const kept: string[] = [];
  for (const artifact of new Map(artifacts.map((it) => [it.path, it])).values()) {
    const { path } = artifact;
    const copy = reachable.find(({ there }) => pathWithin(there, path) !== null);
    if (copy) kept.push(join(copy.here, pathWithin(copy.there, path) as string));
    else if (files === 'here') kept.push(path);
    else {
      const target = targetIn(taskFolder(host.home, 'delivered', task), artifact, kept);
      const isHome = await bringHome(host, run, backend, artifact, target);
      if (!isHome) noteGap(host.board, task, 'undelivered');
      kept.push(isHome ? target : path);
    }
  }
  return kept;
}
