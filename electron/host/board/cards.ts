// Reading and writing a card's row. The rules for changing it are in moves.ts, edit.ts and steer.ts.
import type { Comment, Task, TaskEvent, TaskRun } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';
import { storedPhrase } from '../storage/phrases.ts';
import type { Board } from './board.ts';

/** A task as it is stored. */
export interface Card extends Omit<Task, 'parents' | 'waiting' | 'reviewing' | 'verdict' | 'partlyRecorded'> {
  stage: TaskRun['role'];
  /** Whose turn it is: the assignee's or the reviewer's, by the stage. The database works it out. */
  agent: string | null;
  /** How often an agent has sent it back since the person last did. */
  reviewRounds: number;
  workspaceFixed: 0 | 1;
  /** A phrase, as JSON. */
  blockedReason: string | null;
  /** Failed runs in a row. */
  failures: number;
  retryAt: number | null;
  idempotencyKey: string | null;
}

const FIELDS = [
  'id',
  'board',
  'title',
  'body',
  'status',
  'assignee',
  'reviewer',
  'stage',
  'reviewRounds',
  'maxRuntime',
  'maxTokens',
  'maxCost',
  'priority',
  'position',
  'workspaceKind',
  'workspace',
  'workspaceFixed',
  'repository',
  'summary',
  'note',
  'blockedReason',
  'failures',
  'retryAt',
  'idempotencyKey',
  'createdBy',
  'creator',
  'createdAt',
  'updatedAt',
  'completedAt',
] satisfies (keyof Card)[];

const columnOf = (field: string): string =>
  field.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const SELECT_CARDS = `SELECT ${FIELDS.map((field) => `${columnOf(field)} AS ${field}`).join(', ')}, agent FROM tasks`;
export const IN_TURN = 'ORDER BY priority DESC, position';

export const findCard = ({ db }: Board, id: string): Card | undefined =>
  db.get(`${SELECT_CARDS} WHERE id = ?`, id);

export function readCard(board: Board, id: string): Card {
  const card = findCard(board, id);
  if (card) return card;
  throw new Refusal(
    `There is no task "${id}". Look on the board, or run: troupe kanban list`,
    `没有任务“${id}”。`,
  );
}

export function insertCard(board: Board, card: Omit<Card, 'agent'>): void {
  const values = FIELDS.map((field) => `@${field}`);
  board.db.run(`INSERT INTO tasks (${FIELDS.map(columnOf).join(', ')}) VALUES (${values.join(', ')})`, card);
  board.report({ kind: 'card', id: card.id });
}

/** Fields that are undefined stay as they are. */
export function updateCard(board: Board, id: string, changes: Partial<Card>): void {
  const values = { ...changes, updatedAt: Date.now() };
  const assignments = FIELDS.filter((field) => values[field] !== undefined).map(
    (field) => `${columnOf(field)} = @${field}`,
  );
  board.db.run(`UPDATE tasks SET ${assignments.join(', ')} WHERE id = @id`, { ...values, id });
  board.report({ kind: 'card', id });
}

export const parentsOfEach = ({ db }: Board, ids: string[]): ((id: string) => string[]) =>
  db.columnsFor(
    'SELECT child, parent FROM links WHERE child IN (SELECT value FROM json_each(?)) ORDER BY rowid',
    ids,
  );

export const parentsOf = (board: Board, id: string): string[] => parentsOfEach(board, [id])(id);

export const childrenOf = ({ db }: Board, id: string): string[] =>
  db.column('SELECT child FROM links WHERE parent = ? ORDER BY rowid', id);

/** A parent is finished once it is completed, even if it has been archived since. */
export const unfinishedParentsOf = ({ db }: Board, id: string): Card[] =>
  db.all(
    `${SELECT_CARDS} WHERE completed_at IS NULL AND id IN (SELECT parent FROM links WHERE child = ?)`,
    id,
  );

export const commentsOf = ({ db }: Board, id: string): Comment[] =>
  db.all('SELECT id, author, body, created_at AS createdAt FROM comments WHERE task = ? ORDER BY id', id);

export const eventsOf = ({ db }: Board, id: string): TaskEvent[] =>
  db
    .all<Omit<TaskEvent, 'phrase'> & { zh: string | null }>(
      'SELECT id, task, kind, actor, detail, detail_zh AS zh, created_at AS createdAt FROM events WHERE task = ? ORDER BY id',
      id,
    )
    .map(({ zh, ...event }) => ({ ...event, phrase: storedPhrase(event.detail, zh) }));
