// Who changed which entry of an agent's memory, and which file of its skills.
import type { MemoryChange, MemoryEdit } from '#shared/memory.ts';
import type { Conversation, History } from './histories.ts';

/** No session means the person. */
export type LoggedEdit = MemoryEdit & Pick<MemoryChange, 'profile' | 'session' | 'reverts'>;

export type StoredChange = Omit<MemoryChange, 'title' | 'task'>;

export function logMemoryEdit({ db }: History, edit: LoggedEdit): void {
  db.run(
    `INSERT INTO memory_changes (target, before, after, session, reverts, created_at)
     VALUES (@target, @before, @after, @session, @reverts, @now)`,
    { ...edit, now: Date.now() },
  );
}

/** Newest first. */
export const memoryChanges = ({ db, profile }: History): StoredChange[] =>
  db.all(
    `SELECT id, target, before, after, created_at AS at, iif(session IS NULL, NULL, ?) AS profile, session, reverts
     FROM memory_changes ORDER BY id DESC`,
    profile,
  );

export interface SkillChange {
  skill: string;
  /** A file or a skill's whole folder, inside the agent's `skills/`. */
  path: string;
  /** What was there before, inside the home's trash. */
  kept: string | null;
  /** Of what was written. Null for a removal. */
  hash: string | null;
}

export function logSkillChange({ db, session }: Conversation, change: SkillChange): void {
  db.run(
    'INSERT INTO skill_changes (session, skill, path, kept, hash) VALUES (@session, @skill, @path, @kept, @hash)',
    { ...change, session },
  );
}

/** Newest first. */
export const skillChangesBy = ({ db, session }: Conversation): (SkillChange & { id: number })[] =>
  db.all('SELECT id, skill, path, kept, hash FROM skill_changes WHERE session = ? ORDER BY id DESC', session);

export const dropSkillChange = ({ db }: History, id: number): void =>
  void db.run('DELETE FROM skill_changes WHERE id = ?', id);
