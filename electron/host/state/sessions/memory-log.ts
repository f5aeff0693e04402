// Who changed which entry of an agent's memory.
import type { MemoryChange, MemoryEdit, MemoryTarget } from '#shared/memory.ts';
import type { History } from './histories.ts';

const SELECT = `SELECT c.id, target, before, after, c.created_at AS at, session, title, task
  FROM memory_changes c LEFT JOIN sessions s ON s.id = session`;

/** No session means the person. */
export function logMemoryEdit({ db }: History, edit: MemoryEdit, session: string | null): void {
  db.run(
    `INSERT INTO memory_changes (target, before, after, session, created_at)
     VALUES (@target, @before, @after, @session, @now)`,
    { ...edit, session, now: Date.now() },
  );
}

export const findMemoryChange = ({ db }: History, id: number): MemoryChange | undefined =>
  db.get(`${SELECT} WHERE c.id = ?`, id);

/** The latest change that gave an entry this text. */
export const changeThatWrote = ({ db }: History, target: MemoryTarget, text: string): MemoryChange | null =>
  db.get(`${SELECT} WHERE target = ? AND after = ? ORDER BY c.id DESC LIMIT 1`, target, text) ?? null;

export const latestMemoryChanges = ({ db }: History, limit: number): MemoryChange[] =>
  db.all(`${SELECT} ORDER BY c.id DESC LIMIT ?`, limit);
