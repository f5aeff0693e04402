// What a run reads beside its workspace: its attachments, the rest of its brief and its parents' files. A remote agent
// reads copies of them, and works on a copy of its scratch workspace.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { pathWithin } from '#host/base/files/paths.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import { parentsOf, readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { changedFiles, noteGap } from '#host/state/changes/changes.ts';
import type { Listing } from '#host/state/changes/entry.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { localFolder } from '#host/workspaces/folders/local-folder.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { copyFolder, listToSync, syncChanges } from '#host/workspaces/folders/sync.ts';
import { inputsFolder, taskFolder } from '#host/workspaces/layout.ts';
import { filesAt, workspaceBackendOf } from '#host/workspaces/targets/target.ts';
import type { Mount } from '#shared/backend.ts';
import { LIMITS } from '#shared/workspace.ts';
import { fetchEdits, noteSynced } from './between-runs.ts';

export interface Input {
  /** A folder on this machine. */
  path: string;
  /** Its folder's name on a remote machine. */
  name: string;
  /** The part that is worth sending, when that is not all. */
  wanted?: (path: string) => boolean;
  /** Nothing is ever taken out of it, so there is nothing to send while it is empty. */
  onlyGrows?: boolean;
}

/** Any workspace but a scratch one also holds the person's files, so only the task's own are sent. */
function resultsOf(
  { board }: WorkspacesContext,
  parent: TaskRow,
  workspace: string,
): (path: string) => boolean {
  const changed = new Set(changedFiles(board, parent.id).map(({ path }) => path));
  const named = runsOf(board, parent.id)
    .flatMap(({ artifacts }) => artifacts)
    .flatMap((artifact) => pathWithin(workspace, artifact) || []);
  return (path) => changed.has(path) || named.some((artifact) => `${path}/`.startsWith(`${artifact}/`));
}

function inputsFrom(host: WorkspacesContext, parent: TaskRow): Input[] {
  const { id, workspace, workspaceKind } = parent;
  const delivered = { path: taskFolder(host.home, 'delivered', id), name: `${id}-delivered` };
  if (!workspace || filesAt(workspaceBackendOf(host, parent)) === 'remote') return [delivered];
  const wanted = workspaceKind === 'scratch' ? undefined : resultsOf(host, parent, workspace);
  return [{ path: workspace, name: id, wanted }, delivered];
}

export function inputsOf(host: WorkspacesContext, card: TaskRow): Input[] {
  const { board, home } = host;
  const attachments = taskFolder(home, 'attachments', card.id);
  const briefs = taskFolder(home, 'briefs', card.id);
  // Also when there are none yet, since one may be added during the run.
  for (const folder of [attachments, briefs]) mkdirSync(folder, { recursive: true });
  return [
    { path: attachments, name: 'attachments' },
    { path: briefs, name: 'briefs', onlyGrows: true },
    { path: taskFolder(home, 'delivered', card.id), name: 'delivered' },
    ...parentsOf(board, card.id).flatMap((id) => inputsFrom(host, readTask(board, id))),
  ].filter(({ path }) => existsSync(path) && path !== card.workspace);
}

/** A folder inside the workspace is there already, and must stay writable. */
export const mountsOf = (paths: string[], workspace: string): Mount[] =>
  [...new Set(paths)]
    .filter((path) => pathWithin(workspace, path) === null)
    .map((path) => ({ path, writable: false }));

/** A folder here, and its remote copy. */
export interface Copy {
  here: string;
  there: string;
}

export async function sendInputs(
  { home }: WorkspacesContext,
  machine: Machine,
  inputs: Input[],
): Promise<Copy[]> {
  const root = inputsFolder(await machine.ownFolder());
  await machine.run('mkdir', '-p', root);
  for (const { path, name, wanted, onlyGrows } of inputs) {
    if (onlyGrows && readdirSync(path).length === 0) continue;
    await copyFolder(localFolder(home, path), machine.folder(`${root}/${name}`), wanted);
  }
  return inputs.map(({ path, name }) => ({ here: path, there: `${root}/${name}` }));
}

/** Returns what the copy holds once it is made. */
export async function sendWorkspace(
  { home }: WorkspacesContext,
  machine: Machine,
  { here, there }: Copy,
): Promise<Listing> {
  await machine.run('mkdir', '-p', there);
  await fetchEdits(machine, there, localFolder(home, here));
  await copyFolder(localFolder(home, here), machine.folder(there));
  const sent = await listToSync(machine.folder(there));
  await noteSynced(machine, there, sent);
  return sent;
}

/**
 * Brings back what has changed in the copy since it held `before`, and returns what it holds now. Nothing is deleted
 * here when that is not known, or when the sandbox has been replaced, which its missing inputs show.
 */
export async function fetchWorkspace(
  host: WorkspacesContext,
  machine: Machine,
  task: string,
  { here, there }: Copy,
  before?: Listing,
): Promise<Listing> {
  const [remote, local] = [machine.folder(there), localFolder(host.home, here)];
  const now = await listToSync(remote);
  const isIntact = await machine.hasFolder(inputsFolder(there));
  if (!isIntact) noteGap(host.board, task, 'lost');
  const known = isIntact ? before : undefined;
  await syncChanges(
    remote,
    local,
    known ?? new Map([...(await listToSync(local))].filter(([path]) => now.has(path))),
    now,
  );
  if (isIntact) await noteSynced(machine, there, now);
  const leftBehind = now.values().some(({ size }) => size > LIMITS.syncedBytes);
  if (leftBehind) noteGap(host.board, task, 'left_behind');
  return now;
}
