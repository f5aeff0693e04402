// Making cards, and changing what they say and what they wait for.
import { newId } from '#host/base/utils/ids.ts';
import { type Board, recordEvent } from '#host/state/databases/board.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { isFinished } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';
import { requireBoard, requireSameBoard } from './boards.ts';
import { setChecks } from './checks.ts';
import { inheritedChecks, swapChecks } from './inherit.ts';
import { followParents, moveTask } from './moves.ts';
import { askIfStranded } from './stranded.ts';
import type { NewRow, TaskRow, Workspace } from './tasks.ts';
import { findTask, insertComment, insertLink, insertTask, readTask, updateTask } from './tasks.ts';

type Wording = 'title' | 'body' | 'priority' | 'maxRuntime';

export interface NewTask extends Omit<NewRow, 'id' | 'status' | 'createdBy' | 'createdAt' | 'updatedAt'> {
  parents?: string[];
  triage?: boolean;
  /** Commands that must pass before it is done. */
  checks?: string[];
  /** Default: whoever makes the task. */
  checkAuthor?: string;
  /** Those that run outside the sandbox, which only the person may ask for. */
  unsandboxedChecks?: string[];
  /** False for a goal, whose tasks get the project's checks and reviewer in its place. */
  inherits?: boolean;
}

export const taskWithKey = (board: Board, slug: string, key: string | undefined): string | undefined =>
  board.db.column<string>(
    'SELECT id FROM tasks WHERE board = ? AND idempotency_key = ?',
    requireBoard(board, slug),
    key,
  )[0];

/**
 * Returns the new card's id, or that of the card that already has its idempotency key.
 * It gets its project's checks, and its reviewer unless `reviewer` is given, even as null.
 */
export function createTask(
  board: Board,
  { parents = [], triage, checks = [], checkAuthor, unsandboxedChecks, inherits = true, ...fields }: NewTask,
  actor: string,
): string {
  const known = taskWithKey(board, fields.board, fields.idempotencyKey ?? undefined);
  if (known) return known;

  const waits = parents
    .map((parent) => requireSameBoard(readTask(board, parent), fields.board))
    .some(({ completedAt }) => completedAt === null);
  const id = newId('t', (candidate) => findTask(board, candidate) !== undefined);
  const status = triage ? 'triage' : waits ? 'todo' : 'ready';
  const now = Date.now();
  const project = inherits ? findProject(board, fields.project ?? null) : undefined;
  const { reviewer = project?.reviewer } = fields;
  const inherited = inheritedChecks(project, fields);
  board.db.transaction(() => {
    insertTask(board, { ...fields, reviewer, id, status, createdBy: actor, createdAt: now, updatedAt: now });
    for (const parent of parents) insertLink(board, parent, id);
    const own = checks.filter((check) => !inherited.checks.includes(check));
    setChecks(board, id, own, checkAuthor ?? actor, unsandboxedChecks);
    if (inherited.checks.length > 0) swapChecks(board, id, [], inherited);
    recordEvent(board, id, 'created', actor);
    if (waits) askIfStranded(board, id);
  });
  return id;
}

export function editTask(
  board: Board,
  id: string,
  changes: Partial<Pick<TaskRow, Wording | 'maxTokens' | 'maxCost' | 'position'>>,
  actor: string,
): void {
  const card = readTask(board, id);
  const edited = (['title', 'body', 'priority', 'maxRuntime', 'maxTokens', 'maxCost'] as const).filter(
    (field) => changes[field] !== undefined && changes[field] !== card[field],
  );
  board.db.transaction(() => {
    updateTask(board, id, changes);
    if (edited.length > 0) recordEvent(board, id, 'edited', actor, edited.join(', '));
  });
}

/** `fallback` is the new assignee's default workspace, which a card that has none of its own follows. */
export function assignTask(
  board: Board,
  id: string,
  assignee: string | null,
  fallback: Workspace,
  actor: string,
): void {
  const card = readTask(board, id);
  if (card.assignee === assignee) return;
  if (isFinished(card)) {
    throw new Refusal(
      `Task ${id} is ${card.status}. Reopen it to give it to another agent.`,
      `任务 ${id} 已结束。请先重新打开，再交给其他智能体。`,
    );
  }
  board.db.transaction(() => {
    updateTask(board, id, { ...(card.workspaceFixed ? {} : fallback), assignee, failures: 0, retryAt: null });
    recordEvent(board, id, 'assigned', actor, assignee);
    // During a review the run is the reviewer's. The work reaches the new agent only if it is sent back.
    if (card.stage === 'review') return;
    if (card.status === 'running') moveTask(board, id, 'requeue', { actor, run: { outcome: 'reassigned' } });
    // The question or failure that blocked it was the old agent's, so the new one may start.
    if (card.status === 'blocked' && assignee) moveTask(board, id, 'unblock', { actor });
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

export function linkTasks(board: Board, parent: string, child: string, actor: string): void {
  requireSameBoard(readTask(board, parent), readTask(board, child).board);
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
    if (!insertLink(board, parent, child)) return;
    recordEvent(board, child, 'linked', actor, parent);
    followParents(board, child);
  });
}

export function unlinkTasks(board: Board, parent: string, child: string, actor: string): void {
  readTask(board, child);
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
  readTask(board, task);
  return board.db.transaction(() => {
    recordEvent(board, task, 'commented', author);
    return insertComment(board, task, { author, body, createdAt: Date.now() });
  });
}
