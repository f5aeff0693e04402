// The files that a finished task leads with.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathWithin } from '#host/base/files/paths.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { watchedBy } from '#host/state/board/waits.ts';
import { changesOf } from '#host/state/changes/changes.ts';
import { UNRECORDED_NAMES } from '#host/workspaces/changes/record.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { walk } from '#host/workspaces/folders/local-folder.ts';
import { documentKindOf } from '#shared/documents.ts';
import { type Deliverable, FILE_AREAS } from '#shared/workspace.ts';
import { folderOf } from './browse.ts';

const MOST = 50;

const isForReading = (path: string): boolean =>
  Boolean(documentKindOf(path)) || /\.(md|html|csv)$/i.test(path);

/** What its agent named. If that is nothing, the documents that it wrote, unless its work is a branch of code. */
function namedBy(host: WorkspacesContext, card: TaskRow): string[] {
  const runs = runsOf(host.board, card.id);
  const named = runs.findLast(({ role, outcome }) => role === 'work' && outcome === 'completed')?.artifacts;
  const workspace = folderOf(host, card, 'workspace');
  if (named?.length || !workspace || card.repository) return named ?? [];
  return changesOf(host.board, card.id)
    .filter(({ path, state, by }) => state === 'applied' && by !== 'person' && isForReading(path))
    .map(({ path }) => join(workspace, path));
}

async function* filesAt(home: string, location: string): AsyncGenerator<[location: string, size: number]> {
  const stats = statSync(location, { throwIfNoEntry: false });
  if (stats?.isFile()) yield [location, stats.size];
  if (!stats?.isDirectory()) return;
  for await (const [path, { kind, size }] of walk(home, location, UNRECORDED_NAMES))
    if (kind === 'file') yield [join(location, path), size];
}

/** A lead's files are in the folders of the tasks that it waited for. If it names none, they are those tasks' own. */
export async function deliverablesOf(host: WorkspacesContext, card: TaskRow): Promise<Deliverable[]> {
  const team = watchedBy(host.board, card.id).filter(({ completedAt }) => completedAt);
  const folders = [card, ...team].flatMap((owner) =>
    FILE_AREAS.map((area) => ({ task: owner.id, area, folder: folderOf(host, owner, area) })),
  );
  const placeOf = (named: string): (typeof folders)[number] | undefined =>
    folders.find(({ folder }) => folder && pathWithin(folder, named) !== null);
  // The last task to be waited for has usually made the final result.
  const handed = team.toReversed().flatMap((it) => namedBy(host, it));
  // A lead names merged work by its place in the project, which is no task's folder.
  const own = namedBy(host, card).flatMap((named) =>
    placeOf(named) ? named : handed.filter((it) => basename(it) === basename(named)),
  );
  const found = new Map<string, Deliverable>();
  for (const named of own.length > 0 ? own : handed) {
    const place = placeOf(named);
    if (!place?.folder) continue;
    for await (const [location, size] of filesAt(host.home, named)) {
      const path = pathWithin(place.folder, location) as string;
      found.set(location, { task: place.task, area: place.area, path, size, location, artifact: true });
      if (found.size === MOST) return [...found.values()];
    }
  }
  return [...found.values()];
}
