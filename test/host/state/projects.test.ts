import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '#host/base/storage/database.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { openBoard } from '#host/state/databases/board.ts';
import { mergeModeOf, projectHolding, readProject, saveProject } from '#host/state/projects/projects.ts';
import type { Project } from '#shared/project.ts';
import { temporaryFolder } from '#test/support/cli.ts';

const shop: Project = {
  name: 'shop',
  path: '/code/shop',
  repository: '/code/shop',
  setup: 'npm ci',
  checks: ['npm test'],
  unsandboxedChecks: [],
  copy: ['.env'],
  dev: null,
  reviewer: null,
  branch: null,
  merge: 'auto',
  writable: [],
  readable: [],
  createdAt: 1,
};

function boardWith(...projects: Project[]) {
  const db = openDatabase(join(temporaryFolder(), 'kanban.db'), boardSchema);
  onTestFinished(() => db.close());
  const board = openBoard(db, () => {});
  for (const project of projects) saveProject(board, project);
  return board;
}

test('a project is read as it was saved', () => {
  expect(readProject(boardWith(shop), 'shop')).toEqual(shop);
});

test('a path belongs to the innermost project that holds it', () => {
  const board = boardWith(shop, { ...shop, name: 'web', path: '/code/shop/web' });
  const paths = ['/code/shop', '/code/shop/web/src', '/code/shop/website', '/code/shopping'];
  expect(paths.map((path) => projectHolding(board, path)?.name)).toEqual(['shop', 'web', 'shop', undefined]);
});

test('a task merges by its own mode, else by its project’s, else it asks', () => {
  const board = boardWith(shop);
  expect(mergeModeOf(board, { project: 'shop', mergeMode: 'ask' })).toBe('ask');
  expect(mergeModeOf(board, { project: 'shop', mergeMode: null })).toBe('auto');
  expect(mergeModeOf(board, { project: null, mergeMode: null })).toBe('ask');
});
