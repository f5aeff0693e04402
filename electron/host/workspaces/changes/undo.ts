// An undo puts back what a task or a chat's turn changed. It keeps what it replaces, so that a redo can take it back.
import { withLock } from '#host/base/utils/lock.ts';
import {
  addStep,
  type Change,
  changesOf,
  filesOf,
  lastRunOf,
  listedAs,
  markChanges,
} from '#host/state/changes/changes.ts';
import { fileIn, foldersAbove, isSame } from '#host/state/changes/entry.ts';
import { beginUndo, forgetUndone, lastUndo, setMidway } from '#host/state/changes/undos.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import type { Folder } from '#host/workspaces/folders/folder.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import type { Conflict, ConflictReason, RedoResult, UndoChoice, UndoResult } from '#shared/workspace.ts';
import { notChanged, type Subject } from './diff.ts';
import { release, takeHold } from './prune.ts';
import { applySwaps, conflictsAmong, keepReplaced, lookAt, type Swap } from './swap.ts';
import type { Hold } from './versions.ts';

/** A subject, with the folder that it worked in. */
export interface Undoable extends Subject {
  folder: Folder;
  /** The folder's path. */
  place: string;
  /** Runs in the transaction that ends an undo or a redo, with the files that it took. */
  onDone(what: 'undone' | 'redone', paths: string[]): void;
}

export interface RedoOptions {
  skipConflicts: boolean;
  force: boolean;
}

export interface UndoOptions extends RedoOptions {
  paths?: string[];
}

const appliedChanges = ({ board }: WorkspacesContext, id: string): Change[] =>
  changesOf(board, id).filter(({ state }) => state === 'applied');

const swapOf = ({ path, before, after }: Change): Swap => ({ path, expected: after, wanted: before });

function midwayPaths({ board }: WorkspacesContext, id: string): Set<string> {
  const undo = lastUndo(board, id);
  return new Set(undo?.midway ? undo.files.map(({ path }) => path) : []);
}

const isFileSwap = ({ expected, wanted }: Swap): boolean => Boolean(fileIn(expected) ?? fileIn(wanted));

const namesOf = (swaps: Swap[]): string[] => [
  ...new Set(swaps.filter(isFileSwap).map(({ path }) => listedAs(path))),
];

const listOf = (reasons: Map<string, ConflictReason>): Conflict[] =>
  [...new Map([...reasons].map(([path, reason]) => [listedAs(path), reason]))]
    .map(([path, reason]) => ({ path, reason }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));

export async function undoChoices(
  host: WorkspacesContext,
  { id, folder, place }: Undoable,
): Promise<UndoChoice[]> {
  return withLock(place, async () => {
    const changes = appliedChanges(host, id);
    const swaps = changes.map(swapOf);
    const judging = { force: false, midway: midwayPaths(host, id) };
    const found = await conflictsAmong(host.home, folder, swaps, await lookAt(folder, swaps), judging);
    const reasons = new Map(listOf(found).map(({ path, reason }) => [path, reason]));
    return filesOf(changes).map((file) => {
      const conflict = reasons.get(file.path) ?? reasons.get(file.from ?? file.path) ?? null;
      return { ...file, conflict, ticked: file.by === 'agent' && !conflict };
    });
  });
}

function nothingToUndo({ name }: Subject, changes: Change[]): Refusal {
  const unsure = filesOf(changes.filter(({ by }) => by === 'unsure')).map(({ path }) => path);
  const some = [...unsure.slice(0, 10), ...(unsure.length > 10 ? ['…'] : [])].join(', ');
  const more: Phrase = {
    en: ` These may be your own work, and are undone only if you choose them: ${some}`,
    zh: `这些可能是你自己的改动，只有选中后才会撤销：${some}`,
  };
  return new Refusal(
    `${name.en} has no changes to undo.${some && more.en}`,
    `${name.zh}没有可撤销的改动。${some && more.zh}`,
  );
}

/** With the files go the folders that were made or deleted for their sake. */
function chosenChanges(subject: Subject, changes: Change[], paths?: string[]): Change[] {
  const own = changes.filter(({ by }) => by === 'agent' || by === 'both');
  if ((paths ? changes : own).length === 0) throw nothingToUndo(subject, changes);
  const files = filesOf(changes);
  const byPath = new Map(
    files.flatMap((file) => [file.path, file.from].map((path) => [path, file] as const)),
  );
  const names = new Set(
    paths?.flatMap((path) => {
      const file = byPath.get(path);
      if (!file) throw notChanged(subject, path);
      return [file.path, file.from];
    }) ?? filesOf(own).flatMap(({ path, from }) => [path, from]),
  );
  const isNamed = ({ path }: Change): boolean => names.has(listedAs(path));
  const isFolder = (change: Change): boolean =>
    !isFileSwap(swapOf(change)) && listedAs(change.path) === change.path;
  const rest = changes.filter((change) => !isNamed(change) && !isFolder(change));
  const takesAll = names.size > 0 || !paths ? rest.every(({ by }) => by !== 'agent') : false;
  const above = new Set([...names].flatMap((name) => foldersAbove(name ?? '')));
  const inUse = new Set(rest.flatMap(({ path, after }) => (after ? foldersAbove(path) : [])));
  return changes.filter(
    (change) =>
      isNamed(change) ||
      (isFolder(change) &&
        !inUse.has(change.path) &&
        (above.has(change.path) || (takesAll && change.by === 'agent'))),
  );
}

function holding<T>(
  host: WorkspacesContext,
  { place, id }: Undoable,
  work: (hold: Hold) => Promise<T>,
): Promise<T> {
  return withLock(place, () => {
    const hold = takeHold(host);
    return work(hold).finally(() => release(host, hold, id));
  });
}

export const undoChanges = (
  host: WorkspacesContext,
  subject: Undoable,
  options: UndoOptions,
): Promise<UndoResult> =>
  holding(host, subject, async (hold) => {
    const { board, home } = host;
    const { id, folder } = subject;
    const { paths, force, skipConflicts } = options;
    const changes = chosenChanges(subject, appliedChanges(host, id), paths);
    const now = await lookAt(folder, changes.map(swapOf));
    // A file that the person saved in between goes back to what they saved, but only when they choose it.
    const shared = changes.filter(({ by }) => by === 'both' && !paths && !force);
    const swaps = changes.filter((change) => !shared.includes(change)).map(swapOf);
    const reasons = await conflictsAmong(home, folder, swaps, now, { force, midway: midwayPaths(host, id) });
    for (const { path } of shared) reasons.set(path, 'edited');
    const conflicts = listOf(reasons);
    // Build output that cannot go back does not hold up the rest.
    const isStuck = changes.some(
      ({ path, before, after }) => reasons.has(path) && (paths || !(after ?? before)?.ignored),
    );
    if (isStuck && !skipConflicts) return { undone: [], conflicts };

    const skipped = new Set(conflicts.map(({ path }) => path));
    for (const { path, from } of filesOf(changes)) if (from && skipped.has(from)) skipped.add(path);
    const safe = changes.filter(({ path }) => !skipped.has(listedAs(path)));
    if (safe.length === 0) return { undone: [], conflicts };
    await keepReplaced(hold, folder, safe.map(swapOf), now);
    const undo = beginUndo(
      board,
      id,
      safe.map(({ path, before, after, ids }) => {
        const found = now.get(path) ?? null;
        // Where there is nothing to replace, a redo makes the change again.
        return { path, ids, restored: before, replaced: isSame(found, before) ? after : found };
      }),
    );
    await applySwaps(home, folder, safe.map(swapOf), now);
    const undone = namesOf(safe.map(swapOf));
    board.db.transaction(() => {
      markChanges(
        board,
        safe.flatMap(({ ids }) => ids),
        'undone',
      );
      setMidway(board, undo, false);
      subject.onDone('undone', undone);
    });
    return { undone, conflicts };
  });

export const redoChanges = (
  host: WorkspacesContext,
  subject: Undoable,
  options: RedoOptions,
): Promise<RedoResult> =>
  holding(host, subject, async (hold) => {
    const { board, home } = host;
    const { id, name, folder } = subject;
    const undo = lastUndo(board, id);
    if (!undo) throw new Refusal(`${name.en} has no undo to take back.`, `${name.zh}没有可重做的撤销。`);
    const swaps = undo.files.map(({ path, restored, replaced, ids }) => ({
      path,
      expected: restored,
      wanted: replaced,
      ids,
    }));
    const now = await lookAt(folder, swaps);
    const reasons = await conflictsAmong(home, folder, swaps, now, {
      ...options,
      midway: midwayPaths(host, id),
    });
    const conflicts = listOf(reasons);
    if (conflicts.length > 0 && !options.skipConflicts) return { redone: [], conflicts };

    const skipped = new Set(conflicts.map(({ path }) => path));
    const safe = swaps.filter(({ path }) => !skipped.has(listedAs(path)));
    await keepReplaced(hold, folder, safe, now);
    board.db.transaction(() => {
      setMidway(board, undo.id, true);
      markChanges(
        board,
        safe.flatMap(({ ids }) => ids),
        'applied',
      );
      // What was saved since the undo becomes the version that the next undo goes back to.
      const run = lastRunOf(board, id);
      for (const { path, expected, wanted } of safe) {
        const found = fileIn(now.get(path));
        if (found && !isSame(found, expected) && !isSame(found, wanted))
          addStep(board, id, run, { path, before: found, after: wanted, by: 'agent' });
      }
    });
    await applySwaps(home, folder, safe, now);
    const redone = namesOf(safe);
    board.db.transaction(() => {
      setMidway(board, undo.id, false);
      // One whose version is lost would stand before the earlier undos for ever.
      const hopeless = swaps.filter(
        ({ path, wanted }) =>
          reasons.get(path) === 'damaged' || (reasons.has(path) && fileIn(wanted) && !wanted?.hash),
      );
      forgetUndone(
        board,
        undo.id,
        [...safe, ...hopeless].map(({ path }) => path),
      );
      subject.onDone('redone', redone);
    });
    return { redone, conflicts };
  });
