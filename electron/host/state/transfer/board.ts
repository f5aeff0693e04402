// A copy of the board's database on its way out of one home or into another.
import type { Database } from '#host/base/storage/database.ts';
import { taskWithKey } from '#host/state/board/edit.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { Counts } from '#shared/export-parts.ts';
import { PERSON } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import { tablesOf } from './mask-rows.ts';

/** What the board knows of its tasks, each table after those that it refers to. */
export const BOARD_TABLES = [
  'tasks',
  'goals',
  'waits',
  'lineage',
  'rounds',
  'links',
  'comments',
  'events',
  'runs',
  'checks',
  'record_gaps',
  'pull_requests',
  'inbox',
  'usage',
  'topups',
];

/** Undo needs each file's versions exactly as they were, which masking rules out. */
export function trimForExport(db: Database): void {
  db.run("INSERT OR IGNORE INTO record_gaps SELECT task, 'imported' FROM changes");
  db.run("DELETE FROM flags WHERE name != 'home'");
  db.run("DELETE FROM inbox WHERE task IS NULL OR kind = 'merge'");
  db.run("DELETE FROM topups WHERE cap NOT LIKE 'task:%'");
  const kept = ['boards', 'flags', 'projects', 'shared_memory', ...BOARD_TABLES];
  for (const table of tablesOf(db)) if (!kept.includes(table)) db.run(`DELETE FROM ${table}`);
}

type Row = Record<string, unknown>;

/** Columns that are counted up, each with the column here after whose highest value it goes on. */
const COUNTED: Record<string, Record<string, [table: string, column: string]>> = {
  tasks: { position: ['tasks', 'position'] },
  comments: { id: ['comments', 'id'] },
  events: { id: ['events', 'id'] },
  runs: { id: ['runs', 'id'] },
  checks: { id: ['checks', 'id'], run: ['runs', 'id'] },
  usage: { id: ['usage', 'id'] },
};

export const taskIdsIn = (db: Database): string[] => db.column('SELECT id FROM tasks');

/** Not by the board's moves, which would wake a lead to tell it that its tasks are blocked. Returns how many. */
export function pauseImported(db: Database, reason: Phrase): number {
  db.run(
    "UPDATE runs SET outcome = coalesce(outcome, 'interrupted'), ended_at = ?, unreachable = NULL WHERE ended_at IS NULL",
    Date.now(),
  );
  db.run('UPDATE lineage SET unreported = 0');
  // A task that waits for its budget would go on by itself the next day.
  const { changes } = db.run(
    `UPDATE tasks SET status = 'blocked', blocked_reason = ?, note = NULL, retry_at = NULL
     WHERE status IN ('ready', 'running') OR (status = 'review' AND reviewer IS NOT ?)
       OR id IN (SELECT task FROM inbox WHERE kind = 'budget' AND closed_at IS NULL)`,
    JSON.stringify(reason),
    PERSON,
  );
  db.run("DELETE FROM inbox WHERE kind = 'budget'");
  return changes;
}

export function copyBoardRows(from: Database, to: Database): void {
  const highest = ([table, column]: [string, string]): number =>
    to.column<number | null>(`SELECT max(${column}) FROM ${table}`)[0] ?? 0;
  const tables = BOARD_TABLES.map((table) => ({
    table,
    columns: to.column<string>('SELECT name FROM pragma_table_info(?)', table),
    offsets: new Map(Object.entries(COUNTED[table] ?? {}).map(([column, at]) => [column, highest(at)])),
  }));
  for (const row of from.all<Row>('SELECT slug, name FROM boards'))
    to.run('INSERT OR IGNORE INTO boards VALUES (@slug, @name)', row);
  for (const { table, columns, offsets } of tables) {
    const values = columns.map((it) => (offsets.has(it) ? `@${it} + ${offsets.get(it)}` : `@${it}`));
    const insert = `INSERT INTO ${table} (${columns.join()}) VALUES (${values.join()})`;
    for (const row of from.each<Row>(`SELECT * FROM ${table} ORDER BY rowid`)) to.run(insert, row);
  }
}

/**
 * Points scratch workspaces into `folder`, and drops the idempotency keys that the board `here` has in use. No check
 * stays marked to leave the sandbox, and no task to merge unasked, since an archive may be somebody else's.
 */
export function fitToHome(db: Database, here: Board, folder: string): void {
  db.run('UPDATE checks SET unsandboxed = 0');
  db.run('UPDATE tasks SET merge_mode = NULL');
  db.run(
    "UPDATE tasks SET workspace = ? || id WHERE workspace_kind = 'scratch' AND workspace IS NOT NULL",
    folder,
  );
  const keyed = db.all<{ id: string; slug: string; key: string }>(
    'SELECT id, board AS slug, idempotency_key AS key FROM tasks WHERE key IS NOT NULL',
  );
  for (const { id, slug, key } of keyed)
    if (taskWithKey(here, slug, key)) db.run('UPDATE tasks SET idempotency_key = NULL WHERE id = ?', id);
}

/** Each board that has tasks, with their ids and how many rows hang on them. */
export function contentsOfBoards(
  db: Database,
): { slug: string; name: string; ids: string[]; rows: Counts }[] {
  const boards = db.all<{ slug: string; name: string }>(
    'SELECT slug, name FROM boards WHERE slug IN (SELECT board FROM tasks)',
  );
  return boards.map(({ slug, name }) => {
    const count = (table: string, column = 'task'): number =>
      db.column<number>(
        `SELECT count(*) FROM ${table} JOIN tasks ON tasks.id = ${column} WHERE board = ?`,
        slug,
      )[0] ?? 0;
    const rows = { links: count('links', 'child'), comments: count('comments'), runs: count('runs') };
    return { slug, name, rows, ids: db.column<string>('SELECT id FROM tasks WHERE board = ?', slug) };
  });
}
