// The link to a task's pull request, and the commit that Troupe last pushed for it.
import type { Board } from '#host/state/databases/board.ts';
import type { PullRequest } from '#shared/workspace.ts';

export function pullRequestOf({ db }: Board, task: string): PullRequest | null {
  const row = db.get<{ url: string | null; opened: number }>(
    'SELECT url, opened FROM pull_requests WHERE task = ?',
    task,
  );
  return row ? { url: row.url, opened: row.opened === 1 } : null;
}

export const lastPushed = ({ db }: Board, task: string): string | undefined =>
  db.column<string>('SELECT head FROM pull_requests WHERE task = ?', task)[0];

export function notePushed({ db }: Board, task: string, head: string): void {
  db.run(
    'INSERT INTO pull_requests (task, head) VALUES (?, ?) ON CONFLICT DO UPDATE SET head = excluded.head',
    task,
    head,
  );
}

export function noteLink(board: Board, task: string, { url, opened }: PullRequest): void {
  board.db.run('UPDATE pull_requests SET url = ?, opened = ? WHERE task = ?', url, Number(opened), task);
  board.report({ kind: 'card', id: task });
}
