// A project's notes, and with null for a project the team's memory. No agent can reach the database that holds them.
import type { Board } from '#host/state/databases/board.ts';
import type { LoggedEdit, StoredChange } from '#host/state/sessions/memory-log.ts';

export const sharedEntries = ({ db }: Board, project: string | null): string[] =>
  db.column('SELECT text FROM shared_memory WHERE project IS ? ORDER BY rowid', project);

export function saveSharedEntries({ db }: Board, project: string | null, entries: string[]): void {
  db.transaction(() => {
    db.run('DELETE FROM shared_memory WHERE project IS ?', project);
    for (const text of entries) db.run('INSERT INTO shared_memory VALUES (?, ?)', project, text);
  });
}

export function logSharedEdit({ db }: Board, project: string | null, edit: LoggedEdit): void {
  db.run(
    `INSERT INTO shared_memory_changes (project, before, after, profile, session, reverts, created_at)
     VALUES (@project, @before, @after, @profile, @session, @reverts, @now)`,
    { ...edit, project, now: Date.now() },
  );
}

/** Newest first. */
export const sharedChanges = ({ db }: Board, project: string | null): StoredChange[] =>
  db.all(
    `SELECT id, iif(project IS NULL, 'team', 'project') AS target, before, after, created_at AS at, profile, session, reverts
     FROM shared_memory_changes WHERE project IS ? ORDER BY id DESC`,
    project,
  );
