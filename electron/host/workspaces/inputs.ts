// What a run reads beside its workspace: its attachments and its parents' files.
import { existsSync, mkdirSync } from 'node:fs';
import type { Mount } from '#shared/backend.ts';
import { type Card, parentsOf, readCard } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import { changedFiles } from '../changes/changes.ts';
import type { Host } from '../host.ts';
import { pathWithin, taskFolder } from './layout.ts';
import { filesAt, keeperOf } from './station.ts';

export interface Input {
  /** A folder on this machine. */
  path: string;
  /** Its folder's name on a far machine. */
  name: string;
  /** The part that is worth carrying, when that is not all. */
  wanted?: (path: string) => boolean;
}

/** Any workspace but a scratch one also holds the person's files, so only the task's own are carried. */
function resultsOf({ board }: Host, parent: Card, workspace: string): (path: string) => boolean {
  const changed = new Set(changedFiles(board, parent.id).map(({ path }) => path));
  const named = runsOf(board, parent.id)
    .flatMap(({ artifacts }) => artifacts)
    .flatMap((artifact) => pathWithin(workspace, artifact) || []);
  return (path) => changed.has(path) || named.some((artifact) => `${path}/`.startsWith(`${artifact}/`));
}

function inputsFrom(host: Host, parent: Card): Input[] {
  const { id, workspace, workspaceKind } = parent;
  const delivered = { path: taskFolder(host.home, 'delivered', id), name: `${id}-delivered` };
  if (!workspace || filesAt(keeperOf(host, parent)) === 'far') return [delivered];
  const wanted = workspaceKind === 'scratch' ? undefined : resultsOf(host, parent, workspace);
  return [{ path: workspace, name: id, wanted }, delivered];
}

export function inputsOf(host: Host, card: Card): Input[] {
  const { board, home } = host;
  const attachments = taskFolder(home, 'attachments', card.id);
  // Also when there are none yet, since one may be added during the run.
  mkdirSync(attachments, { recursive: true });
  return [
    { path: attachments, name: 'attachments' },
    { path: taskFolder(home, 'delivered', card.id), name: 'delivered' },
    ...parentsOf(board, card.id).flatMap((id) => inputsFrom(host, readCard(board, id))),
  ].filter(({ path }) => existsSync(path) && path !== card.workspace);
}

/** A folder inside the workspace is there already, and must stay writable. */
export const mountsOf = (paths: string[], workspace: string): Mount[] =>
  [...new Set(paths)]
    .filter((path) => pathWithin(workspace, path) === null)
    .map((path) => ({ path, writable: false }));
