// Reading and writing a task's row. The rules for changing it are in moves.ts, edit.ts and steer.ts.
import { storedPhrase } from '#host/base/storage/database.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { Comment, Task, TaskEvent, TaskRun } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';

/** A task as it is stored. */
export interface TaskRow extends Omit<
  Task,
  'parents' | 'waiting' | 'reviewing' | 'verdict' | 'partlyRecorded' | 'merge'
> {
  stage: TaskRun['role'];
  /** Whose turn it is: the assignee's or the reviewer's, by the stage. The database works it out. */
  agent: string | null;
  /** How often an agent has sent it back since the person last did. */
  reviewRounds: number;
  workspaceFixed: 0 | 1;
  /** Where in its worktree it works, such as one package of a monorepo. Null for the top. */
  subfolder: string | null;
  /** The branch that its worktree started from, where its merge must not follow the person to another. */
  beganOn: string | null;
  /** A phrase, as JSON. */
  blockedReason: string | null;
  /** Failed runs in a row. */
  failures: number;
  retryAt: number | null;
  idempotencyKey: string | null;
}

/** What a new task has unless it is given something else. */
const BLANK = {
  body: '',
  reviewer: null,
  stage: 'work',
  reviewRounds: 0,
  maxRuntime: null,
  maxTokens: null,
  maxCost: null,
  priority: 0,
  project: null,
  mergeMode: null,
  summary: null,
  note: null,
  blockedReason: null,
  failures: 0,
  retryAt: null,
  idempotencyKey: null,
  creator: null,
  subfolder: null,
  beganOn: null,
  completedAt: null,
} satisfies Partial<TaskRow>;

const GIVEN = [
  'id',
  'board',
  'title',
  'status',
  'assignee',
  'position',
  'createdBy',
  'createdAt',
  'updatedAt',
] as const;
const OF_WORKSPACE = ['workspaceKind', 'workspace', 'workspaceFixed', 'repository'] as const;
const FIELDS = [...GIVEN, ...OF_WORKSPACE, ...(Object.keys(BLANK) as (keyof typeof BLANK)[])];

const columnOf = (field: string): string =>
  field.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const SELECT_TASKS = `SELECT ${FIELDS.map((field) => `${columnOf(field)} AS ${field}`).join(', ')}, agent FROM tasks`;

export const findTask = ({ db }: Board, id: string): TaskRow | undefined =>
  db.get(`${SELECT_TASKS} WHERE id = ?`, id);

export function readTask(board: Board, id: string): TaskRow {
  const card = findTask(board, id);
  if (card) return card;
  throw new Refusal(
    `There is no task "${id}". Look on the board, or run: troupe kanban list`,
    `没有任务“${id}”。`,
  );
}

/** A new task's row. Whatever is left out or undefined is blank. */
export type NewRow = Omit<TaskRow, 'agent' | 'position' | keyof typeof BLANK> & Partial<TaskRow>;

/** It goes behind every other task. */
export function insertTask(board: Board, row: NewRow): void {
  const [last] = board.db.column<number | null>('SELECT max(position) FROM tasks');
  const given = Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined));
  const sql = `INSERT INTO tasks (${FIELDS.map(columnOf).join(', ')}) VALUES (@${FIELDS.join(', @')})`;
  board.db.run(sql, { ...BLANK, position: (last ?? 0) + 1, ...given });
  board.report({ kind: 'card', id: row.id });
}

/** Fields that are undefined stay as they are. */
export function updateTask(board: Board, id: string, changes: Partial<TaskRow>): void {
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
export const unfinishedParentsOf = ({ db }: Board, id: string): TaskRow[] =>
  db.all(
    `${SELECT_TASKS} WHERE completed_at IS NULL AND id IN (SELECT parent FROM links WHERE child = ?)`,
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

export type Workspace = Pick<TaskRow, 'workspaceKind' | 'workspace' | 'workspaceFixed' | 'repository'> &
  Partial<Pick<TaskRow, 'subfolder'>>;

/** Returns whether it is new. It checks nothing: `linkTasks` has the rules. */
export const insertLink = ({ db }: Board, parent: string, child: string): boolean =>
  db.run('INSERT OR IGNORE INTO links VALUES (?, ?)', parent, child).changes > 0;

export const insertComment = ({ db }: Board, task: string, comment: Omit<Comment, 'id'>): number =>
  db.run('INSERT INTO comments (task, author, body, created_at) VALUES (@task, @author, @body, @createdAt)', {
    ...comment,
    task,
  }).id;

/** Its parents, their parents, and so on, nearest first. It looks no further up once it has `enough`. */
export function ancestorsOf(board: Board, task: string, enough = Infinity): Set<string> {
  const found = new Set(parentsOf(board, task));
  for (const id of found)
    if (found.size < enough) for (const parent of parentsOf(board, id)) found.add(parent);
  return found;
}
