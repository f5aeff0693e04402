// Where the tasks that agents make come from, and which chat is to hear of their end.
import type { Board } from '#host/state/databases/board.ts';
import { SELECT_TASKS, type TaskRow } from './tasks.ts';

/** Who is adding work, and for what. */
export interface Maker {
  /** Names what the person asked for: their task, or their message in a chat. */
  origin: string;
  /** The task's id, or the chat's. */
  id: string;
  /** Counts the times that the maker has been woken. All that it adds in between is one round. */
  round: number;
}

export const originOf = ({ db }: Board, task: string): string =>
  db.column<string>('SELECT origin FROM lineage WHERE task = ?', task)[0] ?? task;

export const roundsUsed = ({ db }: Board, { origin, id }: Omit<Maker, 'round'>): number =>
  db.column('SELECT round FROM rounds WHERE origin = ? AND maker = ?', origin, id).length;

export function forgetRounds({ db }: Board, maker: string): void {
  db.run('DELETE FROM rounds WHERE maker = ?', maker);
}

/** Returns whether the round is new. */
export const insertRound = ({ db }: Board, maker: Maker): boolean =>
  db.run('INSERT OR IGNORE INTO rounds VALUES (@origin, @id, @round)', maker).changes > 0;

/** `chat` is a session of the agent that made the task. */
export function insertLineage({ db }: Board, task: string, origin: string, chat: string | null): void {
  db.run('INSERT INTO lineage (task, origin, chat) VALUES (?, ?, ?)', task, origin, chat);
}

/** Has a task that no agent's call made report into a chat all the same: its maker's, or else that of `profile`. */
export function reportInto({ db }: Board, task: string, session: string, profile?: string): void {
  db.run(
    'INSERT INTO lineage (task, origin, chat, profile) VALUES (?, ?, ?, ?)',
    task,
    task,
    session,
    profile ?? null,
  );
}

/** Archived tasks do not count. Only the person archives, so an agent cannot make room that way. */
export const countTasksFrom = ({ db }: Board, origin: string): number =>
  db.column(
    "SELECT task FROM lineage JOIN tasks ON id = task WHERE origin = ? AND status != 'archived'",
    origin,
  ).length;

type Asker = { task: string; profile: string; session: string };

const SELECT_ASKERS =
  'SELECT task, coalesce(lineage.profile, created_by) AS profile, chat AS session FROM lineage JOIN tasks ON id = task';

/** The chat that asked for a task, or for the one that it comes from. */
export const chatBehind = (board: Board, task: string): Asker | undefined =>
  board.db.get(`${SELECT_ASKERS} WHERE origin = ? AND chat IS NOT NULL`, originOf(board, task));

/** The chat that is told of this very task's end. */
export const chatToldOf = ({ db }: Board, task: string): Asker | undefined =>
  db.get(`${SELECT_ASKERS} WHERE task = ? AND chat IS NOT NULL`, task);

export const owedReports = ({ db }: Board): Asker[] => db.all(`${SELECT_ASKERS} WHERE unreported`);

export const markReported = ({ db }: Board, task: string): void =>
  void db.run('UPDATE lineage SET unreported = 0 WHERE task = ?', task);

/** Oldest first, without a schedule's firings. */
export const tasksOfChat = ({ db }: Board, chat: Omit<Asker, 'task'>): TaskRow[] =>
  db.all(
    `${SELECT_TASKS} WHERE id IN (SELECT task FROM (${SELECT_ASKERS}) WHERE session = ? AND profile = ?)
       AND id NOT IN (SELECT task FROM firings WHERE task IS NOT NULL) ORDER BY created_at`,
    chat.session,
    chat.profile,
  );

/** Newest first. */
export const finishedTasksOfChat = ({ db }: Board, session: string, limit: number): TaskRow[] =>
  db.all(
    `${SELECT_TASKS} WHERE completed_at IS NOT NULL AND id IN (SELECT task FROM lineage WHERE chat = ?)
       AND NOT EXISTS (SELECT 1 FROM firings WHERE task = tasks.id AND quiet)
     ORDER BY completed_at DESC LIMIT ?`,
    session,
    limit,
  );
