// A task's changes and those of a chat's turn are shown, undone and redone alike.
import type { FileDiff, RedoResult, UndoChoice, UndoResult } from '#shared/workspace.ts';
import { follow, host, type Query, useFollowed } from '../host.ts';
import { filesOfChat } from './queries.ts';

/** Whose changes: a task's, or one turn's. */
export type Changer = { id: string } | { profile: string; session: string; turn: number };

interface ConflictOptions {
  skipConflicts?: boolean;
  force?: boolean;
}

export const undoFiles = (of: Changer, options: ConflictOptions & { paths: string[] }): Promise<UndoResult> =>
  'id' in of
    ? host.call('task.undo', { ...of, ...options })
    : host.call('session.undo', { ...of, ...options });

export const redoFiles = (of: Changer, options: ConflictOptions = {}): Promise<RedoResult> =>
  'id' in of
    ? host.call('task.redo', { ...of, ...options })
    : host.call('session.redo', { ...of, ...options });

export const useUndoChoices = (of: Changer): Query<UndoChoice[]> =>
  useFollowed(JSON.stringify(of), (report) =>
    'id' in of ? follow('task.undoChoices', of, [], report) : follow('session.undoChoices', of, [], report),
  );

export const useDiff = (of: Changer, path: string): Query<FileDiff> =>
  useFollowed(JSON.stringify([of, path]), (report) =>
    'id' in of
      ? follow('task.diff', { ...of, path }, (it) => it.type === 'task.event' && it.task.id === of.id, report)
      : follow('session.diff', { ...of, path }, filesOfChat(of), report),
  );
