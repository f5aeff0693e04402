import type { InboxItem, InboxKind, ItemDetail } from '#shared/inbox.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Board } from '../board/board.ts';
import { newId } from '../ids.ts';

type Row = Omit<InboxItem, 'choices' | 'detail'> & { choices: string; detail: string };

const SELECT =
  'SELECT id, kind, task, profile, session, message, choices, detail, created_at AS createdAt FROM inbox';

const fromRow = (row: Row): InboxItem => ({
  ...row,
  choices: JSON.parse(row.choices) as string[],
  detail: JSON.parse(row.detail) as ItemDetail,
});

export const openItems = ({ db }: Board, kind?: InboxKind): InboxItem[] =>
  db
    .all<Row>(
      `${SELECT} INDEXED BY inbox_open WHERE closed_at IS NULL AND kind = coalesce(?, kind) ORDER BY rowid`,
      kind,
    )
    .map(fromRow);

export const openItemIn = (board: Board, at: { profile: string; session: string }): InboxItem | undefined =>
  openItems(board).find(({ profile, session }) => profile === at.profile && session === at.session);

export function requireOpenItem(board: Board, id: string): InboxItem {
  const row = board.db.get<Row>(`${SELECT} WHERE id = ? AND closed_at IS NULL`, id);
  if (row) return fromRow(row);
  throw new Refusal(
    `No inbox item "${id}" is waiting; it may have been answered. Look in the Inbox, or run: troupe inbox list`,
    `收件箱里没有等待处理的“${id}”，它可能已被答复。`,
  );
}

/** What became of the item that a tool call awaits. A closed item with no answer was withdrawn. */
export const itemOfCall = (
  { db }: Board,
  call: string,
): { open: 0 | 1; answer: string | null; id: string } | undefined =>
  db.get('SELECT id, closed_at IS NULL AS open, answer FROM inbox WHERE call = ? ORDER BY rowid DESC', call);

export type NewItem = Omit<InboxItem, 'id' | 'createdAt' | 'choices' | 'detail'> & {
  choices?: string[];
  detail?: ItemDetail;
  call?: string;
};

export function addItem(board: Board, { choices = [], detail = {}, call, ...item }: NewItem): InboxItem {
  const id = newId(
    'i',
    (candidate) => board.db.get('SELECT 1 FROM inbox WHERE id = ?', candidate) !== undefined,
  );
  board.db.run(
    `INSERT INTO inbox (id, kind, task, profile, session, call, message, choices, detail, created_at)
     VALUES (@id, @kind, @task, @profile, @session, @call, @message, @choices, @detail, @now)`,
    {
      ...item,
      id,
      call: call ?? null,
      choices: JSON.stringify(choices),
      detail: JSON.stringify(detail),
      now: Date.now(),
    },
  );
  board.report({ kind: 'inbox' });
  return requireOpenItem(board, id);
}

export function closeItem(board: Board, id: string, answer: string | null): void {
  board.db.run('UPDATE inbox SET answer = ?, closed_at = ? WHERE id = ?', answer, Date.now(), id);
  board.report({ kind: 'inbox' });
}

export function withdrawItems(board: Board, task: string): void {
  const ids = board.db.column<string>('SELECT id FROM inbox WHERE task = ? AND closed_at IS NULL', task);
  for (const id of ids) closeItem(board, id, null);
}

export const isAwaitedByCall = ({ db }: Board, id: string): boolean =>
  db.get('SELECT 1 FROM inbox WHERE id = ? AND call IS NOT NULL', id) !== undefined;
