// What git last said of a worktree task's changes. It outlasts the worktree, and serves while its machine is away.
import type { Range } from '#host/state/board/merges.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { ChangedFile } from '#shared/workspace.ts';

/** A file's mode and its blob, as git writes them. */
interface Side {
  mode: string;
  id: string;
}

export interface BranchFile extends Pick<ChangedFile, 'path' | 'kind' | 'from'> {
  before: Side | null;
  after: Side | null;
}

export interface BranchDiff extends Range {
  files: BranchFile[];
}

/** An undo took these files from how they are in the commit `head` back to how they are in `base`. */
export type BranchUndo = BranchDiff & { id: number };

type Row<T> = Omit<T, 'files'> & { files: string };

const filesIn = (row: { files: string }): BranchFile[] => JSON.parse(row.files) as BranchFile[];

export function branchDiffOf({ db }: Board, task: string): BranchDiff | undefined {
  const row = db.get<Row<BranchDiff>>('SELECT base, head, files FROM branch_diffs WHERE task = ?', task);
  return row && { ...row, files: filesIn(row) };
}

export function storeBranchDiff(board: Board, task: string, { base, head, files }: BranchDiff): void {
  const last = branchDiffOf(board, task);
  const json = JSON.stringify(files);
  if (last?.base === base && last.head === head) return;
  board.db.run('REPLACE INTO branch_diffs VALUES (?, ?, ?, ?)', task, base, head, json);
  if (JSON.stringify(last?.files ?? []) !== json) board.report({ kind: 'card', id: task });
}

/** Those that can be taken back, oldest first. */
export const branchUndosOf = ({ db }: Board, task: string): BranchUndo[] =>
  db
    .all<Row<BranchUndo>>('SELECT id, base, head, files FROM branch_undos WHERE task = ? ORDER BY id', task)
    .map((row) => ({ ...row, files: filesIn(row) }));

export function addBranchUndo({ db }: Board, task: string, { base, head, files }: BranchDiff): void {
  db.run('INSERT INTO branch_undos VALUES (NULL, ?, ?, ?, ?)', task, base, head, JSON.stringify(files));
}

/** After a redo, with the files that it did not put back. */
export function narrowBranchUndo({ db }: Board, id: number, files: BranchFile[]): void {
  if (files.length === 0) db.run('DELETE FROM branch_undos WHERE id = ?', id);
  else db.run('UPDATE branch_undos SET files = ? WHERE id = ?', JSON.stringify(files), id);
}

/** The commit that a run handed in. */
export function noteHandedIn({ db }: Board, run: number, commit: string): void {
  db.run('UPDATE runs SET handed_in = ? WHERE id = ?', commit, run);
}

/** A task's changes with those that were undone, by path. Nothing if git has not been asked about it. */
export function branchFilesOf(
  board: Board,
  task: string,
): (BranchFile & Pick<ChangedFile, 'state'>)[] | undefined {
  const diff = branchDiffOf(board, task);
  if (!diff) return undefined;
  const all = [
    ...branchUndosOf(board, task).flatMap(({ files }) =>
      files.map((file) => ({ ...file, state: 'undone' as const })),
    ),
    ...diff.files.map((file) => ({ ...file, state: 'applied' as const })),
  ];
  return [...new Map(all.map((file) => [file.path, file])).values()].sort((a, b) =>
    a.path < b.path ? -1 : 1,
  );
}
