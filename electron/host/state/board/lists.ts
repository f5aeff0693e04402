// Questions about many tasks at once.
import type { Board } from '#host/state/databases/board.ts';
import type { Status } from '#shared/board.ts';
import type { Phrase } from '#shared/refusal.ts';
import { SELECT_TASKS, type TaskRow } from './tasks.ts';

export type AssignedTask = TaskRow & { agent: string };

const OPEN = "status NOT IN ('done', 'archived')";

/** The tasks that wait for their turn, through the index that holds only them. */
const QUEUED = "INDEXED BY tasks_in_turn WHERE status IN ('ready', 'review')";
const RUN_ORDER = 'ORDER BY priority DESC, position';

/** A firing that had nothing to report is found only in its schedule's history. */
const QUIET = "status = 'archived' AND EXISTS (SELECT 1 FROM firings WHERE task = tasks.id AND quiet)";

interface Filter {
  board: string | null;
  status: Status | null;
  assignee: string | null;
  project?: string;
  /** Whether a list of every status has the archived tasks too. */
  archived: boolean;
}

function matching(filter: Filter): [where: string, values: object] {
  // Two statements, since one that also allows for no status cannot use the index.
  const inStatus = filter.status === null ? "(@archived OR status != 'archived')" : 'status = @status';
  return [
    `WHERE ${inStatus} AND NOT (${QUIET}) AND (@project IS NULL OR project = @project)
       AND (@assignee IS NULL OR assignee = @assignee) AND (@board IS NULL OR board = @board)`,
    { ...filter, project: filter.project ?? null, archived: Number(filter.archived) },
  ];
}

/** In the order in which they would run. */
export function listTaskIds({ db }: Board, filter: Filter): string[] {
  const [where, values] = matching(filter);
  return db.column(`SELECT id FROM tasks ${where} ${RUN_ORDER}`, values);
}

/** In no order. */
export const tasksWithIds = ({ db }: Board, ids: string[]): TaskRow[] =>
  db.all(`${SELECT_TASKS} WHERE id IN (SELECT value FROM json_each(?))`, JSON.stringify(ids));

/** Newest first, with those that are done at the end. */
export function latestTasks({ db }: Board, filter: Filter, limit: number): TaskRow[] {
  const [where, values] = matching(filter);
  return db.all(`${SELECT_TASKS} ${where} ORDER BY status = 'done', rowid DESC LIMIT ${limit}`, values);
}

export const allTasks = ({ db }: Board): TaskRow[] => db.all(SELECT_TASKS);

export const hasTasks = ({ db }: Board): boolean => db.get('SELECT 1 FROM tasks') !== undefined;

export const countOpenTasks = ({ db }: Board): number =>
  db.column<number>(`SELECT count(*) FROM tasks WHERE ${OPEN}`)[0] ?? 0;

/** The most recently changed first. */
export const openTasksOf = ({ db }: Board, assignee: string): TaskRow[] =>
  db.all(`${SELECT_TASKS} WHERE assignee = ? AND ${OPEN} ORDER BY updated_at DESC`, assignee);

/** What is under way or stuck first, and then the most recently changed. */
export const openTasksOfTeam = ({ db }: Board): TaskRow[] =>
  db.all(`${SELECT_TASKS} WHERE ${OPEN} ORDER BY status NOT IN ('running', 'blocked'), updated_at DESC`);

export const tasksBlockedFor = ({ db }: Board, reasons: Phrase[]): string[] =>
  db.column(
    `SELECT id FROM tasks WHERE status = 'blocked' AND blocked_reason IN (SELECT value FROM json_each(?))
     ORDER BY position`,
    JSON.stringify(reasons.map((reason) => JSON.stringify(reason))),
  );

export const agentsWithReadyTasks = ({ db }: Board): (string | null)[] =>
  db.column(`SELECT DISTINCT agent FROM tasks ${QUEUED}`);

/** In the order in which they would run. Nothing may write until the reader has stopped. */
export const queueOf = ({ db }: Board, agent: string | null): IterableIterator<AssignedTask> =>
  db.each(`${SELECT_TASKS} ${QUEUED} AND agent = ? ${RUN_ORDER}`, agent);

/** When the first task that is waiting after a failure may be tried again. */
export const nextRetryAfter = ({ db }: Board, time: number): number | null =>
  db.column<number | null>(`SELECT min(retry_at) FROM tasks ${QUEUED} AND retry_at > ?`, time)[0] ?? null;

export const dropRetriesAfter = ({ db }: Board, time: number): void =>
  void db.run(`UPDATE tasks SET retry_at = NULL WHERE status IN ('ready', 'review') AND retry_at > ?`, time);

/** Newest first: each task that was finished, or had a run, from one time up to another. */
export const workedBetween = (
  { db }: Board,
  from: number,
  to: number,
): { id: string; at: number; isFinished: 0 | 1 }[] =>
  db.all(
    `SELECT id, coalesce(max(finished), max(worked)) AS at, count(finished) AS isFinished FROM (
       SELECT id, completed_at AS finished, NULL AS worked FROM tasks WHERE completed_at >= @from AND completed_at < @to
       UNION ALL SELECT task, NULL, min(coalesce(ended_at, @now), @to - 1) FROM runs
         WHERE started_at < @to AND coalesce(ended_at, @now) >= @from
     ) WHERE id NOT IN (SELECT task FROM firings WHERE quiet) GROUP BY id ORDER BY at DESC`,
    { from, to, now: Date.now() },
  );

/** An agent's open tasks and those that it is to review, in the order in which they would run. */
export const agendaOf = ({ db }: Board, agent: string): TaskRow[] =>
  db.all(`${SELECT_TASKS} WHERE @agent IN (assignee, agent) AND ${OPEN} ${RUN_ORDER}`, { agent });

export const latestResultsOf = ({ db }: Board, assignee: string, limit: number): TaskRow[] =>
  db.all(
    `${SELECT_TASKS} WHERE assignee = ? AND completed_at IS NOT NULL AND NOT (${QUIET})
     ORDER BY completed_at DESC LIMIT ?`,
    assignee,
    limit,
  );
