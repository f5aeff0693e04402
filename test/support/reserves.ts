import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/** The folders of the worktrees that a home has ready. */
export function readyReserves(home: string): string[] {
  const db = new DatabaseSync(join(home, 'kanban.db'), { readOnly: true });
  const rows = db.prepare('SELECT name FROM reserves WHERE policy IS NOT NULL').all();
  db.close();
  return rows.map(({ name }) => join(home, 'kanban', 'workspaces', String(name)));
}
