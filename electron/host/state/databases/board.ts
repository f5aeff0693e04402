import type { Database } from '#host/base/storage/database.ts';
import type { TaskEvent, TaskEventKind } from '#shared/board.ts';
import type { Phrase } from '#shared/refusal.ts';

export type BoardChange =
  | { kind: 'card'; id: string }
  | { kind: 'event'; event: TaskEvent }
  /** A run may no longer change its card, so its worker should stop. */
  | { kind: 'run_closed'; run: number }
  | { kind: 'inbox' }
  | { kind: 'schedules' }
  | { kind: 'projects' }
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
  ['lineage', 'profile'],
  ['comments', 'author'],
  ['checks', 'author'],
  ['events', 'actor'],
  ['runs', 'profile'],
  ['inbox', 'profile'],
  ['schedules', 'profile'],
  ['schedules', 'reviewer'],
  ['projects', 'reviewer'],
  ['pairings', 'bot'],
  ['bindings', 'bot'],
  ['bindings', 'profile'],
  ['outbox', 'bot'],
  ['offers', 'bot'],
  ['usage', 'profile'],
  ['open_calls', 'profile'],
  ['chat_turns', 'profile'],
  ['shared_memory_changes', 'profile'],
  ['guests', 'profile'],
  ['guests', 'chat_profile'],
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
  createdAt = Date.now(),
): void {
  const [detail, phrase] = typeof said === 'string' ? [said, null] : [said?.en ?? null, said];
  const event = { task, kind, actor, detail, createdAt };
  const { id } = board.db.run(
    `INSERT INTO events (task, kind, actor, detail, detail_zh, created_at)
     VALUES (@task, @kind, @actor, @detail, @zh, @createdAt)`,
    { ...event, zh: phrase?.zh ?? null },
  );
  board.report({ kind: 'event', event: { id, ...event, phrase } });
}

/** A value that the whole home shares, such as whether the team is paused. */
type Flag = 'paused' | 'unswept' | 'lingering' | 'home' | 'seen' | 'seen_ahead' | 'moving';

export const readFlag = (db: Database, name: Flag): string | undefined =>
  db.column<string>('SELECT value FROM flags WHERE name = ?', name)[0];

/** Null removes it. */
export function writeFlag(db: Database, name: Flag, value: string | null): void {
  if (value === null) db.run('DELETE FROM flags WHERE name = ?', name);
  else db.run('REPLACE INTO flags VALUES (?, ?)', name, value);
}

export const isPaused = ({ db }: Board): boolean => readFlag(db, 'paused') !== undefined;

export function setPaused(board: Board, paused: boolean): void {
  writeFlag(board.db, 'paused', paused ? 'true' : null);
  board.report({ kind: 'team' });
}
