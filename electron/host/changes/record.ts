// What a run changed is the difference between its folder before and after it, whichever tool or program did it.
import type { Board } from '../board/board.ts';
import type { OpenRun, RunRef } from '../board/run-records.ts';
import type { Host } from '../host.ts';
import { CACHES, type Folder, isSame, type Item, type Listing } from '../workspaces/folder.ts';
import { noteGap } from './changes.ts';
import { keepVersions } from './versions.ts';

type Recorded = Pick<OpenRun, 'id' | 'task'>;

export const UNRECORDED_NAMES = ['.git', ...CACHES];

/** It is stored, so that a run is recorded even when its host dies. */
export async function takeBaseline({ home, board }: Host, run: Recorded, folder: Folder): Promise<void> {
  const listing = await folder.list(UNRECORDED_NAMES);
  if (listing) await keepVersions(home, folder, [...listing]);
  board.db.run('INSERT INTO baselines VALUES (?, ?)', run.id, listing && JSON.stringify([...listing]));
}

export function dropBaseline({ db }: Board, run: number): void {
  db.run('DELETE FROM baselines WHERE run = ?', run);
}

/** The run of this task that has a baseline still: it is going on, or its last changes are yet to be recorded. */
export const unrecordedRun = ({ db }: Board, task: string): RunRef | undefined =>
  db.get('SELECT id, task, profile FROM baselines JOIN runs ON id = run WHERE task = ?', task);

/** Replaces what was recorded of the run so far. */
export async function recordChanges({ home, board }: Host, run: Recorded, folder: Folder): Promise<void> {
  const { db } = board;
  const [baseline] = db.column<string | null>('SELECT listing FROM baselines WHERE run = ?', run.id);
  const after = baseline ? await folder.list(UNRECORDED_NAMES) : null;
  if (!baseline || !after) return noteGap(board, run.task, 'large_folder');

  const before: Listing = new Map(JSON.parse(baseline) as Item[]);
  const paths = new Set(
    [...before.keys(), ...after.keys()].filter((path) => !isSame(before.get(path), after.get(path))),
  );
  await keepVersions(
    home,
    folder,
    [...after].filter(([path]) => paths.has(path)),
  );

  const json = (listing: Listing, path: string): string => JSON.stringify(listing.get(path) ?? null);
  db.transaction(() => {
    const { changes: replaced } = db.run('DELETE FROM changes WHERE task = ? AND run = ?', run.task, run.id);
    for (const path of paths) {
      const values = [run.task, run.id, path, json(before, path), json(after, path)];
      db.run('INSERT INTO changes (task, run, path, old, new) VALUES (?, ?, ?, ?, ?)', ...values);
      const versions = [before.get(path), after.get(path)];
      if (versions.some((it) => it?.kind === 'file' && !it.hash)) noteGap(board, run.task, 'large_files');
    }
    if (replaced + paths.size > 0) board.report({ kind: 'card', id: run.task });
  });
}
