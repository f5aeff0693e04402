// Boards keep the cards of different projects apart. One team, under one set of limits, works them all.
import type { Board } from '#host/state/databases/board.ts';
import { type BoardSummary, DEFAULT_BOARD } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { moveTask } from './moves.ts';
import { type TaskRow, updateTask } from './tasks.ts';

const SLUG = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export const listBoards = ({ db }: Board): BoardSummary[] =>
  db.all(
    `SELECT slug, name, (SELECT count(*) FROM tasks WHERE board = slug
       AND status IN ('triage', 'todo', 'ready', 'running', 'blocked', 'review')) AS open
     FROM boards ORDER BY rowid`,
  );

const slugsOf = ({ db }: Board): string[] => db.column('SELECT slug FROM boards ORDER BY rowid');

const summaryOf = (board: Board, slug: string): BoardSummary =>
  listBoards(board).find((it) => it.slug === slug) as BoardSummary;

export function requireBoard(board: Board, slug: string): string {
  const slugs = slugsOf(board);
  if (slugs.includes(slug)) return slug;
  throw new Refusal(
    `There is no board "${slug}", only ${slugs.join(', ')}. Make it from the board’s menu, or run: troupe kanban boards create SLUG`,
    `没有名为“${slug}”的看板。现有看板：${slugs.join('、')}。`,
  );
}

export function requireSameBoard(parent: TaskRow, slug: string): TaskRow {
  if (parent.board === slug) return parent;
  throw new Refusal(
    `Task ${parent.id} is on another board, and a task can wait only for one on its own board.`,
    `任务 ${parent.id} 在另一个看板上，而任务只能等待同一看板上的任务。`,
  );
}

function slugFor(name: string, taken: string[]): string {
  const stem = (name.toLowerCase().match(/[a-z0-9]+/g) ?? ['board']).join('-').slice(0, 56);
  let slug = stem;
  for (let count = 2; taken.includes(slug); count += 1) slug = `${stem}-${count}`;
  return slug;
}

export function createBoard(board: Board, name: string, slug = slugFor(name, slugsOf(board))): BoardSummary {
  if (!SLUG.test(slug)) {
    throw new Refusal(
      `"${slug}" cannot name a board. Use up to 64 lower-case letters, digits, - and _.`,
      `“${slug}”不能用作看板标识。请使用最多 64 个小写字母、数字、- 和 _。`,
    );
  }
  if (board.db.run('INSERT OR IGNORE INTO boards VALUES (?, ?)', slug, name).changes === 0) {
    throw new Refusal(`There is already a board "${slug}".`, `已经有名为“${slug}”的看板。`);
  }
  board.report({ kind: 'team' });
  return summaryOf(board, slug);
}

export function renameBoard(board: Board, slug: string, name: string): BoardSummary {
  board.db.run('UPDATE boards SET name = ? WHERE slug = ?', name, requireBoard(board, slug));
  board.report({ kind: 'team' });
  return summaryOf(board, slug);
}

export function removeBoard(board: Board, slug: string): void {
  if (slug === DEFAULT_BOARD) throw new Refusal('The default board cannot be removed.', '默认看板不能删除。');
  const { name, open } = summaryOf(board, requireBoard(board, slug));
  if (open > 0) {
    throw new Refusal(
      `“${name}” still has open tasks. Finish or archive them first.`,
      `“${name}”还有未完成的任务。请先完成或归档它们。`,
    );
  }
  const cards = board.db.all<Pick<TaskRow, 'id' | 'status'>>(
    'SELECT id, status FROM tasks WHERE board = ?',
    slug,
  );
  board.db.transaction(() => {
    for (const { id, status } of cards) {
      if (status === 'done') moveTask(board, id, 'archive', { actor: PERSON });
      updateTask(board, id, { board: DEFAULT_BOARD, idempotencyKey: null });
    }
    board.db.run('DELETE FROM boards WHERE slug = ?', slug);
    board.report({ kind: 'team' });
  });
}
