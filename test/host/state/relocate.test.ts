import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '#host/base/storage/database.ts';
import { createTask } from '#host/state/board/edit.ts';
import { insertGoal, readGoal } from '#host/state/board/goals.ts';
import { followMovedHome } from '#host/state/board/relocate.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { openBoard } from '#host/state/databases/board.ts';
import { saveStamp, stampsOf } from '#host/state/schedules/events.ts';
import { temporaryFolder } from '#test/support/cli.ts';

test.each([
  ['/old/home/workspace/site', '/新/home/workspace/site'],
  ['/old/home', '/新/home'],
  ['/old/home-2/site', '/old/home-2/site'],
  ['/mnt/old/home/site', '/mnt/old/home/site'],
])('after the home has moved, a task, a goal and a watched file at %s are at %s', (path, expected) => {
  const db = openDatabase(join(temporaryFolder(), 'kanban.db'), boardSchema);
  onTestFinished(() => db.close());
  const board = openBoard(db, () => {});
  followMovedHome(db, '/old/home');
  const place = { workspaceKind: 'dir', workspace: path, workspaceFixed: 1, repository: null } as const;
  const id = createTask(board, { ...place, board: 'default', title: 'A goal', assignee: null }, 'me');
  insertGoal(board, { id, folder: path, started: true });
  saveStamp(board, 'c_1', path, 'stamp');

  followMovedHome(db, '/新/home');
  expect(readTask(board, id).workspace).toBe(expected);
  expect(readGoal(board, id).folder).toBe(expected);
  expect([...stampsOf(board, 'c_1').keys()]).toEqual([expected]);
});
