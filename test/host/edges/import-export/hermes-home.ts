import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { folderWith } from '#test/support/folders.ts';
import { HERMES_FILES } from '#test/support/hermes.ts';

export const WHEN = 1_780_000_000;

/** A table has just the columns that its rows use, as each version of Hermes has its own. Returns it open. */
export function database(file: string, tables: Record<string, Record<string, unknown>[]>) {
  mkdirSync(dirname(file), { recursive: true });
  const db = new Sqlite(file);
  db.pragma('journal_mode = WAL');
  db.transaction(() => {
    for (const [table, rows] of Object.entries(tables)) {
      const columns = [...new Set(rows.flatMap(Object.keys))];
      db.exec(`CREATE TABLE IF NOT EXISTS ${table} (${columns.join()})`);
      const insert = db.prepare(
        `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
      );
      for (const row of rows) insert.run(columns.map((column) => row[column] ?? null));
    }
  })();
  return db;
}

export const said = (session_id: string, role: string, content: string, more = {}) => ({
  session_id,
  role,
  content,
  timestamp: WHEN + 1.5,
  ...more,
});

export const task = (id: string, status: string, more = {}) => ({
  id,
  title: `A task that is ${status}`,
  status,
  assignee: 'default',
  created_by: 'user',
  created_at: WHEN,
  ...more,
});

const asks = (...ids: string[]) => ({
  tool_calls: JSON.stringify(
    ids.map((id) => ({ id, function: { name: 'terminal', arguments: '{"command":"ls"}' } })),
  ),
});

export function hermesHome(files: Record<string, string> = {}): string {
  const root = folderWith({
    ...HERMES_FILES,
    'kanban/workspaces/t_00000001/notes.md': 'Three figures.',
    'kanban/attachments/t_00000002/x1_brief.txt': 'Be brief.',
    'kanban/boards/garden/board.json': '{"name":"花园"}',
    ...files,
  });
  const picture = [
    { type: 'text', text: 'And this heron?' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
  ];
  database(join(root, 'state.db'), {
    sessions: [
      { id: 'chat_1', started_at: WHEN, model: 'small', input_tokens: 9, estimated_cost_usd: 0 },
      { id: 'empty_1', started_at: WHEN + 5 },
      {
        id: 'work_1',
        started_at: WHEN + 11,
        title: 'Figures',
        api_call_count: 3,
        input_tokens: 1000,
        cache_read_tokens: 100,
        cache_write_tokens: 50,
        output_tokens: 20,
        estimated_cost_usd: 0.5,
      },
    ],
    messages: [
      said('chat_1', 'user', '热泵的费用, with key-of-the-default'),
      said('chat_1', 'assistant', '', asks('c1', 'c2', 'c3')),
      said('chat_1', 'tool', '{"error":"denied"}', { tool_call_id: 'c2' }),
      said('chat_1', 'tool', 'pelican.txt', { tool_call_id: 'c1' }),
      said('chat_1', 'assistant', 'Taken back.', { active: 0, compacted: 0 }),
      said('chat_1', 'assistant', 'Summarised away.', { active: 0, compacted: 1 }),
      said('chat_1', 'user', `\0json:${JSON.stringify(picture)}`, { timestamp: WHEN + 9 }),
      said('work_1', 'user', 'work kanban task t_00000001'),
    ],
  }).close();
  database(join(root, 'kanban.db'), {
    tasks: [
      task('t_00000002', 'running', { tenant: 'news', idempotency_key: 'week-1' }),
      task('t_00000001', 'done', { completed_at: WHEN + 20, workspace_path: '/moved/t_00000001' }),
      task('t_00000003', 'todo'),
      task('t_00000004', 'blocked', { assignee: 'scout' }),
      task('../escape', 'ready'),
    ],
    task_links: [
      { parent_id: 't_00000001', child_id: 't_00000002' },
      { parent_id: 't_00000002', child_id: 't_00000003' },
    ],
    task_comments: [{ task_id: 't_00000002', author: 'scout', body: '请使用欧元。', created_at: WHEN + 30 }],
    task_runs: [
      {
        id: 1,
        task_id: 't_00000001',
        started_at: WHEN + 10,
        ended_at: WHEN + 20,
        outcome: 'completed',
        summary: 'Found three.',
      },
      { id: 2, task_id: 't_00000002', started_at: WHEN + 21, status: 'running', worker_pid: process.pid },
    ],
    task_events: [
      { task_id: 't_00000001', run_id: 1, kind: 'spawned', payload: '{"pid":4242}', created_at: WHEN + 10 },
      { task_id: 't_00000004', kind: 'blocked', payload: '{"reason":"Which currency?"}', created_at: WHEN },
    ],
    task_attachments: [{ task_id: 't_00000002', filename: 'brief.txt', stored_path: '/moved/x1_brief.txt' }],
  }).close();
  database(join(root, 'kanban/boards/garden/kanban.db'), { tasks: [task('t_00000005', 'triage')] }).close();
  return root;
}

/** A digest of every file, by path. */
export const fingerprint = (root: string) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [path, hash('sha1', readFileSync(path))]);
