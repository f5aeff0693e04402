import type { InboxItem, RankedItem } from '#shared/inbox.ts';
import type { Board } from '../board/board.ts';

/** The item's task, the ready ones that a spent daily cap holds, and every open task that waits behind those. */
function tasksFreedBy({ db }: Board, { task, detail: { cap } }: InboxItem): number {
  const [count = 0] = db.column<number>(
    `WITH RECURSIVE held (id) AS (
       SELECT id FROM tasks WHERE id = @task
       UNION SELECT id FROM tasks WHERE status = 'ready' AND (@scope = 'team' OR @scope = 'agent' AND agent = @of)
       UNION SELECT child FROM links JOIN held ON parent = held.id JOIN tasks ON tasks.id = child
         WHERE status NOT IN ('done', 'archived')
     ) SELECT count(*) FROM held`,
    { task, scope: cap?.scope ?? null, of: cap?.of ?? null },
  );
  return count;
}

/** What frees the most work first, and otherwise in the order given. */
export const byUrgency = (board: Board, items: InboxItem[]): RankedItem[] =>
  items.map((item) => ({ ...item, frees: tasksFreedBy(board, item) })).sort((a, b) => b.frees - a.frees);
