// Takes secrets that were saved only later out of a database that stays in use, or out of one of its backups.
import { sealWith } from '#host/agents/masking/commands.ts';
import { maskerOf, withoutMaskedExports } from '#host/agents/masking/mask.ts';
import type { Spelling } from '#host/agents/masking/spellings.ts';
import type { Database } from '#host/base/storage/database.ts';
import type { ShellState } from '#shared/backend.ts';
import { editRows, type RowChanged, tablesOf } from './mask-rows.ts';

/** Only what people, models and programs have said. Names, paths and addresses have to go on working. */
const WORDS: Record<string, { text?: string[]; json?: string[]; command?: string[]; commands?: string[] }> = {
  tasks: { text: ['title', 'body', 'summary', 'note'], json: ['blocked_reason'] },
  comments: { text: ['body'] },
  events: { text: ['detail', 'detail_zh'] },
  runs: { text: ['summary', 'error', 'error_zh'], json: ['metadata'] },
  checks: { command: ['command'], json: ['result'] },
  merges: { json: ['problem'] },
  inbox: { text: ['message', 'answer'], json: ['choices', 'detail'] },
  schedules: { text: ['name', 'prompt'], command: ['condition'], commands: ['checks'] },
  firings: { text: ['cause'], json: ['error'] },
  projects: { command: ['setup', 'dev'], commands: ['checks', 'unsandboxed_checks'] },
  shared_memory: { text: ['text'] },
  shared_memory_changes: { text: ['before', 'after'] },
  outbox: { json: ['content'] },
  offers: { text: ['text'] },
  receipts: { json: ['result'] },

  sessions: { text: ['title'], json: ['error'] },
  subagents: { json: ['request', 'result'] },
  session_values: { json: ['value'] },
  messages: { text: ['text'], json: ['rest'] },
  calls: { text: ['subject'], json: ['request', 'result'] },
  queued_messages: { json: ['content'] },
  memory_changes: { text: ['before', 'after'] },
};

/** The other values of a session say where it runs. A shell's exports that hold a secret are dropped, not masked. */
const SESSION_WORDS = ['prefix', 'todos', 'processes', 'answers'];

export function sweepRows(db: Database, secrets: Spelling[], changed: RowChanged): Generator<void> {
  const mask = maskerOf(secrets);
  function inJson(json: string, edit: (value: unknown) => unknown = mask): string {
    const value: unknown = JSON.parse(json);
    const edited = JSON.stringify(edit(value));
    return edited === JSON.stringify(value) ? json : edited;
  }
  const inShell = (shell: unknown): unknown => shell && withoutMaskedExports(mask, shell as ShellState);
  return editRows(
    db,
    tablesOf(db).filter((table) => table in WORDS),
    (value, table, column, row) => {
      const { text, json, command, commands } = WORDS[table] ?? {};
      if (table === 'session_values' && column === 'value' && !SESSION_WORDS.includes(String(row.name)))
        return row.name === 'shell' ? inJson(value, inShell) : value;
      if (command?.includes(column)) return sealWith(secrets, value);
      if (commands?.includes(column))
        return inJson(value, (list) => (list as string[]).map((it) => sealWith(secrets, it)));
      if (json?.includes(column)) return inJson(value);
      return text?.includes(column) ? mask(value) : value;
    },
    changed,
  );
}

/** Old text lingers in free pages until the file is rebuilt, and in the log until that is emptied. */
export function dropRemnants(db: Database, rebuild: boolean): void {
  if (rebuild) db.run('VACUUM');
  db.get('PRAGMA wal_checkpoint(TRUNCATE)');
}
