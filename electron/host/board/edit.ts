// Making cards, and changing what they say and what they wait for.
import { isFinished } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';
import { setChecks } from '../checks/checks.ts';
import { newId } from '../ids.ts';
import { type Board, recordEvent } from './board.ts';
import { requireBoard, requireSameBoard } from './boards.ts';
import { type Card, findCard, insertCard, readCard, updateCard } from './cards.ts';
import { followParents, moveCard } from './moves.ts';
import type { Workspace } from './workspace.ts';

type Wording = 'title' | 'body' | 'priority' | 'maxRuntime';

export interface NewCard extends Pick<Card, Wording | 'board' | 'assignee' | 'reviewer'>, Workspace {
  maxTokens?: number | null;
  maxCost?: number | null;
  parents: string[];
  triage: boolean;
  /** Commands that must pass before it is done. Whoever makes the card is their author. */
  checks?: string[];
  idempotencyKey?: string;
  creator?: string;
}

export const cardWithKey = (board: Board, slug: string, key: string | undefined): string | undefined =>
  board.db.column<string>(
    'SELECT id FROM tasks WHERE board = ? AND idempotency_key = ?',
    requireBoard(board, slug),
    key,
  )[0];

/** Returns the new card's id, or that of the card that already has its idempotency key. */
export function createCard(
  board: Board,
  { parents, triage, checks = [], ...fields }: NewCard,
  actor: string,
): string {
  const { db } = board;
  const idempotencyKey = fields.idempotencyKey ?? null;
  const known = cardWithKey(board, fields.board, fields.idempotencyKey);
  if (known) return known;

  const waits = parents
    .map((parent) => requireSameBoard(readCard(board, parent), fields.board))
    .some(({ completedAt }) => completedAt === null);
  const id = newId('t', (candidate) => findCard(board, candidate) !== undefined);
  const [last] = db.column<number | null>('SELECT max(position) FROM tasks');
  const now = Date.now();
  db.transaction(() => {
    insertCard(board, {
      ...fields,
      id,
      idempotencyKey,
      maxTokens: fields.maxTokens ?? null,
      maxCost: fields.maxCost ?? null,
      stage: 'work',
      reviewRounds: 0,
      status: triage ? 'triage' : waits ? 'todo' : 'ready',
      position: (last ?? 0) + 1,
      summary: null,
      note: null,
      blockedReason: null,
      failures: 0,
      retryAt: null,
      createdBy: actor,
      creator: fields.creator ?? null,
      createdAt: now,
      updatedAt: now,
      completedAt: null,
    });
    for (const parent of new Set(parents)) db.run('INSERT INTO links VALUES (?, ?)', parent, id);
    setChecks(board, id, checks, actor);
    recordEvent(board, id, 'created', actor);
  });
  return id;
}

export function editCard(
  board: Board,
  id: string,
  changes: Partial<Pick<Card, Wording | 'maxTokens' | 'maxCost' | 'position'>>,
  actor: string,
): void {
  const card = readCard(board, id);
  const edited = (['title', 'body', 'priority', 'maxRuntime', 'maxTokens', 'maxCost'] as const).filter(
    (field) => changes[field] !== undefined && changes[field] !== card[field],
  );
  board.db.transaction(() => {
    updateCard(board, id, changes);
    if (edited.length > 0) recordEvent(board, id, 'edited', actor, edited.join(', '));
  });
}

/** `fallback` is the new assignee's default workspace, which a card that has none of its own follows. */
export function assignCard(
  board: Board,
  id: string,
  assignee: string | null,
  fallback: Workspace,
  actor: string,
): void {
  const card = readCard(board, id);
  if (card.assignee === assignee) return;
  if (isFinished(card)) {
    throw new Refusal(
      `Task ${id} is ${card.status}. Reopen it to give it to another agent.`,
      `任务 ${id} 已结束。请先重新打开，再交给其他智能体。`,
    );
  }
  board.db.transaction(() => {
    updateCard(board, id, { ...(card.workspaceFixed ? {} : fallback), assignee, failures: 0, retryAt: null });
    recordEvent(board, id, 'assigned', actor, assignee);
    // The work is with its reviewer, and reaches the new agent only if it is sent back.
    if (card.stage === 'review') return;
    if (card.status === 'running') moveCard(board, id, 'requeue', { actor, run: { outcome: 'reassigned' } });
    // What blocked it was the other agent's question or failure.
    if (card.status === 'blocked' && assignee) moveCard(board, id, 'unblock', { actor });
  });
}

/** Through links, and through cards that are parked behind others. */
export const dependsOn = ({ db }: Board, id: string, ancestor: string): boolean =>
  db.get(
    `WITH RECURSIVE above (id) AS (SELECT ? UNION SELECT parent FROM links JOIN above ON child = above.id
       UNION SELECT task FROM waits JOIN above ON waiter = above.id AND active)
     SELECT 1 FROM above WHERE id = ?`,
    id,
    ancestor,
  ) !== undefined;

export function linkCards(board: Board, parent: string, child: string, actor: string): void {
  requireSameBoard(readCard(board, parent), readCard(board, child).board);
  if (dependsOn(board, parent, child)) {
    throw parent === child
      ? new Refusal(
          `Task ${child} cannot wait for itself: that would be a cycle.`,
          `任务 ${child} 不能等待自己，那会形成循环。`,
        )
      : new Refusal(
          `Task ${parent} already waits for ${child}, so this link would make a cycle.`,
          `任务 ${parent} 已经在等待 ${child}，这样关联会形成循环。`,
        );
  }
  board.db.transaction(() => {
    if (board.db.run('INSERT OR IGNORE INTO links VALUES (?, ?)', parent, child).changes === 0) return;
    recordEvent(board, child, 'linked', actor, parent);
    followParents(board, child);
  });
}

export function unlinkCards(board: Board, parent: string, child: string, actor: string): void {
  readCard(board, child);
  board.db.transaction(() => {
    if (board.db.run('DELETE FROM links WHERE parent = ? AND child = ?', parent, child).changes === 0) {
      throw new Refusal(
        `Task ${child} does not wait for ${parent}.`,
        `任务 ${child} 并没有在等待 ${parent}。`,
      );
    }
    recordEvent(board, child, 'unlinked', actor, parent);
    followParents(board, child);
  });
}

export function addComment(board: Board, task: string, author: string, body: string): number {
  readCard(board, task);
  return board.db.transaction(() => {
    recordEvent(board, task, 'commented', author);
    const values = [task, author, body, Date.now()];
    return board.db.run(
      'INSERT INTO comments (task, author, body, created_at) VALUES (?, ?, ?, ?)',
      ...values,
    ).id;
  });
}
