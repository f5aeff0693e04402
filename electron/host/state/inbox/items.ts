import { newId } from '#host/base/utils/ids.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { InboxItem, InboxKind, ItemDetails, ItemFields, RankedItem } from '#shared/inbox.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';

/** Inside the host a plan is a kind of its own. It is stored, and shown to clients, as a review with `isPlan`. */
type Details = Omit<ItemDetails, 'review'> & { review: { phrase?: Phrase }; plan: { phrase?: never } };

export type ItemKind = keyof Details;

/** What an item says, wherever it comes from. */
export type ItemContent<Kind extends ItemKind = ItemKind> = {
  [Each in Kind]: { kind: Each; detail: Details[Each]; message: string; choices?: string[] };
}[Kind];

export type OpenItem<Kind extends ItemKind = ItemKind> = ItemContent<Kind> & ItemFields;

const AS_REVIEW = { kind: 'review', detail: { isPlan: true } } as const;

export const publicItem = (item: OpenItem): InboxItem =>
  item.kind === 'plan' ? { ...item, ...AS_REVIEW } : item;

type Row = Omit<ItemFields, 'choices'> & { kind: InboxKind; choices: string; detail: string };

const SELECT =
  'SELECT id, kind, task, profile, session, message, choices, detail, created_at AS createdAt FROM inbox';

function fromRow(row: Row): OpenItem {
  const item = {
    ...row,
    choices: JSON.parse(row.choices) as string[],
    detail: JSON.parse(row.detail) as object,
  } as InboxItem;
  return item.kind === 'review' && item.detail.isPlan ? { ...item, kind: 'plan', detail: {} } : item;
}

const OPEN = `${SELECT} INDEXED BY inbox_open WHERE closed_at IS NULL`;

export const openItems = ({ db }: Board): OpenItem[] => db.all<Row>(`${OPEN} ORDER BY rowid`).map(fromRow);

export const openItemIn = (board: Board, at: { profile: string; session: string }): OpenItem | undefined =>
  openItems(board).find(({ profile, session }) => profile === at.profile && session === at.session);

export function requireOpenItem(board: Board, id: string): OpenItem {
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

export const openBudgetItems = ({ db }: Board): OpenItem<'budget'>[] =>
  db.all<Row>(`${OPEN} AND kind = 'budget' ORDER BY rowid`).map(fromRow) as OpenItem<'budget'>[];

export const openMergeItems = ({ db }: Board): OpenItem<'merge'>[] =>
  db.all<Row>(`${OPEN} AND kind = 'merge' ORDER BY rowid`).map(fromRow) as OpenItem<'merge'>[];

export const openPlanItems = ({ db }: Board): OpenItem[] =>
  db.all<Row>(`${OPEN} AND kind = 'review' AND detail ->> 'isPlan'`).map(fromRow);

export const openItemOn = ({ db }: Board, task: string): OpenItem | undefined =>
  db.all<Row>(`${OPEN} AND task = ? ORDER BY rowid`, task).map(fromRow)[0];

/** `call` is the key of the tool call that awaits it. */
export type NewItem = ItemContent & Pick<ItemFields, 'task' | 'profile' | 'session'> & { call?: string };

export function addItem(board: Board, { choices = [], call, ...item }: NewItem): OpenItem {
  const { kind, detail } = item.kind === 'plan' ? AS_REVIEW : item;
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
      kind,
      call: call ?? null,
      choices: JSON.stringify(choices),
      detail: JSON.stringify(detail),
      now: Date.now(),
    },
  );
  board.report({ kind: 'inbox' });
  return requireOpenItem(board, id);
}

export function reviseItem(board: Board, id: string, detail: OpenItem['detail']): void {
  board.db.run('UPDATE inbox SET detail = ? WHERE id = ?', JSON.stringify(detail), id);
  board.report({ kind: 'inbox' });
}

export function rewordItem(board: Board, id: string, message: string): void {
  board.db.run('UPDATE inbox SET message = ? WHERE id = ?', message, id);
  board.report({ kind: 'inbox' });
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

/** Closes, unanswered, whatever the tool calls of this session await. */
export function withdrawItemsOfCalls(board: Board, session: string): void {
  const ids = board.db.column<string>(
    'SELECT id FROM inbox WHERE closed_at IS NULL AND call GLOB ?',
    `${session}:*`,
  );
  for (const id of ids) closeItem(board, id, null);
}

/** The item's task, the ready ones that a spent daily cap holds, and every open task that waits behind those. */
function tasksFreedBy({ db }: Board, item: OpenItem): number {
  const cap = item.kind === 'budget' ? item.detail.cap : undefined;
  const [count = 0] = db.column<number>(
    `WITH RECURSIVE held (id) AS (
       SELECT id FROM tasks WHERE id = @task
       UNION SELECT id FROM tasks WHERE status = 'ready' AND (@scope = 'team' OR @scope = 'agent' AND agent = @of)
       UNION SELECT child FROM links JOIN held ON parent = held.id JOIN tasks ON tasks.id = child
         WHERE status NOT IN ('done', 'archived')
     ) SELECT count(*) FROM held`,
    { task: item.task, scope: cap?.scope ?? null, of: cap?.of ?? null },
  );
  return count;
}

/** What frees the most work first, and otherwise in the order given. */
export const byUrgency = (board: Board, items: OpenItem[]): RankedItem[] =>
  items
    .map((item) => ({ ...publicItem(item), frees: tasksFreedBy(board, item) }))
    .sort((a, b) => b.frees - a.frees);
