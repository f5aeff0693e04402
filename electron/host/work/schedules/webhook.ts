import { once, wasDone } from '#host/base/storage/idempotency.ts';
import type { Board } from '#host/state/databases/board.ts';
import { addEvent, backlogOf } from '#host/state/schedules/events.ts';

export const MOST_WAITING = { count: 1000, mib: 100 };

interface Delivery {
  body: Buffer;
  /** The end of its file's name, such as `-push.json`. */
  name: string;
  /** The sender's id for it, which is the same when it is sent again. */
  key?: string;
}

/** Once this has returned `stored`, the delivery outlives a crash. */
export function storeDelivery(
  board: Board,
  schedule: string,
  { body, name, key }: Delivery,
): 'stored' | 'repeated' | 'full' {
  const record = key && `hook:${schedule}:${key}`;
  if (record && wasDone(board.db, record)) return 'repeated';
  const { count = 0, bytes = 0 } = backlogOf(board, schedule) ?? {};
  if (count >= MOST_WAITING.count || bytes + body.length > MOST_WAITING.mib * 2 ** 20) return 'full';
  const add = (): void => addEvent(board, schedule, { kind: 'delivery', name }, body);
  if (record) void once(board.db, record, add);
  else add();
  return 'stored';
}
