import type { TaskEvent, TaskEventKind } from '#shared/board.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { Database } from '../storage/database.ts';

export type BoardChange =
  | { kind: 'card'; id: string }
  | { kind: 'event'; event: TaskEvent }
  /** A run may no longer change its card, so its worker should stop. */
  | { kind: 'run_closed'; run: number }
  | { kind: 'inbox' }
  | { kind: 'schedules' }
  | { kind: 'team' };

/** The stored board. It knows nothing of processes: whoever listens acts on its changes, after they commit. */
export interface Board {
  db: Database;
  report(change: BoardChange): void;
  renameProfile(from: string, to: string): void;
}

const PROFILE_COLUMNS = [
  ['tasks', 'assignee'],
  ['tasks', 'reviewer'],
  ['tasks', 'created_by'],
  ['comments', 'author'],
  ['checks', 'author'],
  ['events', 'actor'],
  ['runs', 'profile'],
  ['inbox', 'profile'],
  ['schedules', 'profile'],
  ['pairings', 'bot'],
  ['bindings', 'bot'],
  ['bindings', 'profile'],
  ['outbox', 'bot'],
  ['usage', 'profile'],
];

export function openBoard(db: Database, listener: (change: BoardChange) => void): Board {
  const report = (change: BoardChange): void => db.afterCommit(() => listener(change));
  return {
    db,
    report,
    renameProfile: (from, to) =>
      db.transaction(() => {
        for (const [table, column] of PROFILE_COLUMNS) {
          db.run(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`, to, from);
        }
        db.run(
          "UPDATE events SET detail = ? WHERE detail = ? AND kind IN ('assigned', 'submitted')",
          to,
          from,
        );
        db.run('UPDATE topups SET cap = replace(cap, ?, ?)', `agent:${from}:`, `agent:${to}:`);
        report({ kind: 'team' });
        report({ kind: 'inbox' });
      }),
  };
}

export function recordEvent(
  board: Board,
  task: string,
  kind: TaskEventKind,
  actor: string | null,
  said: string | Phrase | null = null,
): void {
  const [detail, phrase] = typeof said === 'string' ? [said, null] : [said?.en ?? null, said];
  const event = { task, kind, actor, detail, createdAt: Date.now() };
  const { id } = board.db.run(
    `INSERT INTO events (task, kind, actor, detail, detail_zh, created_at)
     VALUES (@task, @kind, @actor, @detail, @zh, @createdAt)`,
    { ...event, zh: phrase?.zh ?? null },
  );
  board.report({ kind: 'event', event: { id, ...event, phrase } });
}

export const isPaused = ({ db }: Board): boolean =>
  db.get("SELECT 1 FROM flags WHERE name = 'paused'") !== undefined;

export function setPaused(board: Board, paused: boolean): void {
  board.db.run(
    paused ? "REPLACE INTO flags VALUES ('paused', 'true')" : "DELETE FROM flags WHERE name = 'paused'",
  );
  board.report({ kind: 'team' });
}
