// An archive's board is fitted to this home in its own file, and then added to the board that is here.
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ImportReport } from '#shared/api/moving.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { type Board, openBoard } from '../../board/board.ts';
import { findCard } from '../../board/cards.ts';
import { cardWithKey } from '../../board/edit.ts';
import { followMovedHome } from '../../board/relocate.ts';
import type { Host } from '../../host.ts';
import { profileDir } from '../../profiles/layout.ts';
import { boardSchema } from '../../storage/board-schema.ts';
import { type Database, openDatabase } from '../../storage/database.ts';
import { TASK_AREAS, taskFolder } from '../../workspaces/layout.ts';
import { relocateCards } from '../../workspaces/relocate.ts';
import { isUsableTaskId } from '../arrival.ts';
import { leaving } from '../left-out.ts';
import { PAUSED } from '../paused.ts';
import { BOARD, BOARD_TABLES } from './format.ts';
import { WHY } from './reasons.ts';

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

function withStaged<T>(scratch: string, work: (db: Database) => T): T {
  let db;
  try {
    db = openDatabase(join(scratch, BOARD), boardSchema);
    return work(db);
  } catch {
    throw new Refusal(
      'The board in the archive is damaged, or from a newer Troupe, so nothing was imported. Export it again, perhaps without the board.',
      '归档中的看板已损坏，或来自更新版本的 Troupe，因此未导入任何内容。请重新导出，也可以不包含看板。',
    );
  } finally {
    db?.close();
  }
}

const idsIn = (db: Database): string[] => db.column('SELECT id FROM tasks');

/** Not by the board's moves, which would wake a lead to tell it that its tasks are blocked. Returns how many. */
function pause(db: Database): number {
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
    JSON.stringify(PAUSED.archive),
    PERSON,
  );
  db.run("DELETE FROM inbox WHERE kind = 'budget'");
  return changes;
}

function refit({ home, board }: Host, staged: Board, names: Map<string, string>): void {
  const { db } = staged;
  followMovedHome(db, home);
  const folderOf = (name: string): string => join(profileDir(home, name), 'workspace');
  for (const [from, name] of [...names].filter(([from, name]) => from !== name)) {
    staged.renameProfile(from, name);
    relocateCards(staged, folderOf(from), folderOf(name));
  }
  db.run(
    "UPDATE tasks SET workspace = ? || id WHERE workspace_kind = 'scratch' AND workspace IS NOT NULL",
    taskFolder(home, 'workspaces', '/'),
  );
  const keyed = db.all<{ id: string; slug: string; key: string }>(
    'SELECT id, board AS slug, idempotency_key AS key FROM tasks WHERE key IS NOT NULL',
  );
  for (const { id, slug, key } of keyed)
    if (cardWithKey(board, slug, key)) db.run('UPDATE tasks SET idempotency_key = NULL WHERE id = ?', id);
}

function boardsOf(db: Database, scratch: string): ImportReport['boards'] {
  const boards = db.all<{ slug: string; name: string }>(
    'SELECT slug, name FROM boards WHERE slug IN (SELECT board FROM tasks)',
  );
  return boards.map(({ slug, name }) => {
    const ids = db.column<string>('SELECT id FROM tasks WHERE board = ?', slug);
    const rows = (table: string, column = 'task'): number =>
      db.column<number>(
        `SELECT count(*) FROM ${table} JOIN tasks ON tasks.id = ${column} WHERE board = ?`,
        slug,
      )[0] ?? 0;
    const folders = (area: (typeof TASK_AREAS)[number]): string[] =>
      ids.map((id) => taskFolder(scratch, area, id)).filter((folder) => existsSync(folder));
    const counts = Object.entries({
      tasks: ids.length,
      links: rows('links', 'child'),
      comments: rows('comments'),
      runs: rows('runs'),
      workspaces: folders('workspaces').length,
      attachments: folders('attachments').flatMap((folder) => readdirSync(folder)).length,
    });
    return { slug, name, counts: Object.fromEntries(counts.filter(([, count]) => count > 0)) };
  });
}

/** Enters in `report` what the archive's board will add, if it has one. */
export function prepareBoard(
  host: Host,
  scratch: string,
  names: Map<string, string>,
  report: ImportReport,
): void {
  if (!existsSync(join(scratch, BOARD))) return;
  withStaged(scratch, (db) => {
    db.verify();
    const ids = idsIn(db);
    if (!ids.every(isUsableTaskId)) throw new Error('A task’s id would lead out of its folder.');
    if (ids.some((id) => findCard(host.board, id)))
      return leaving(report.leftOut, null)(BOARD, WHY.boardHere);
    db.transaction(() => {
      refit(
        host,
        openBoard(db, () => {}),
        names,
      );
      report.paused = pause(db);
    });
    report.boards = boardsOf(db, scratch);
  });
}

function copyRows(from: Database, to: Database): void {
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

/** To be called in a transaction, before anything else of the archive has moved in. */
export function admitBoard({ home, db, board }: Host, scratch: string): void {
  const ids = withStaged(scratch, (staged) => {
    copyRows(staged, db);
    return idsIn(staged);
  });
  for (const area of TASK_AREAS) {
    for (const id of ids) {
      const [source, target] = [taskFolder(scratch, area, id), taskFolder(home, area, id)];
      if (!existsSync(source) || existsSync(target)) continue;
      mkdirSync(dirname(target), { recursive: true });
      renameSync(source, target);
    }
  }
  board.report({ kind: 'team' });
  board.report({ kind: 'inbox' });
}
