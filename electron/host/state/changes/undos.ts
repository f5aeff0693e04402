// The undos that can be taken back, each with what it replaced.
import type { Board } from '#host/state/databases/board.ts';
import { type Entry, isSame } from './entry.ts';

export interface UndoneFile {
  path: string;
  /** What the undo found there, and what a redo puts back. */
  replaced: Entry | null;
  restored: Entry | null;
  /** The ids of the steps that it took back. */
  ids: number[];
}

export interface Undo {
  id: number;
  /** It, or its redo, was cut short. */
  midway: boolean;
  files: UndoneFile[];
}

const LAST = `SELECT id, midway FROM undos WHERE subject = ?
  AND EXISTS (SELECT 1 FROM undone_files WHERE undo = id) ORDER BY id DESC LIMIT 1`;

export const lastUndoId = ({ db }: Board, subject: string): number | undefined =>
  db.get<{ id: number }>(LAST, subject)?.id;

export function lastUndo({ db }: Board, subject: string): Undo | undefined {
  const undo = db.get<{ id: number; midway: number }>(LAST, subject);
  if (!undo) return undefined;
  const files = db
    .all<Record<'path' | 'replaced' | 'restored' | 'changes', string>>(
      'SELECT path, replaced, restored, changes FROM undone_files WHERE undo = ? ORDER BY path',
      undo.id,
    )
    .map(({ path, replaced, restored, changes }) => ({
      path,
      replaced: JSON.parse(replaced) as Entry | null,
      restored: JSON.parse(restored) as Entry | null,
      ids: JSON.parse(changes) as number[],
    }));
  return { id: undo.id, midway: undo.midway === 1, files };
}

export function setMidway({ db }: Board, undo: number, midway: boolean): void {
  db.run('UPDATE undos SET midway = ? WHERE id = ?', Number(midway), undo);
}

/** An undo that finishes one that was cut short joins it, so that one redo takes back both. Returns its id. */
export function beginUndo(board: Board, subject: string, files: UndoneFile[]): number {
  const { db } = board;
  const last = lastUndo(board, subject);
  const earlier = new Map(last?.files.map((file) => [file.path, file]));
  const isCovered = ({ path, replaced, ids }: UndoneFile): boolean => {
    const same = earlier.get(path);
    if (!same) return true;
    const isKept = !replaced || [same.replaced, same.restored].some((it) => isSame(it, replaced));
    return isKept && same.ids.join() === ids.join();
  };
  return db.transaction(() => {
    const id =
      last?.midway && files.every(isCovered)
        ? last.id
        : db.run('INSERT INTO undos VALUES (NULL, ?, 1)', subject).id;
    for (const { path, replaced, restored, ids } of files) {
      const values = [replaced, restored, ids].map((it) => JSON.stringify(it));
      db.run('INSERT OR IGNORE INTO undone_files VALUES (?, ?, ?, ?, ?)', id, path, ...values);
    }
    return id;
  });
}

/** For the files that a redo has put back. The rest can still be redone. */
export function forgetUndone({ db }: Board, undo: number, paths: string[]): void {
  for (const path of paths) db.run('DELETE FROM undone_files WHERE undo = ? AND path = ?', undo, path);
  db.run('DELETE FROM undos WHERE id = ? AND NOT EXISTS (SELECT 1 FROM undone_files WHERE undo = id)', undo);
}
