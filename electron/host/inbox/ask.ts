import type { CallContext } from '../tools/host-tool.ts';
import { addItem, itemOfCall, type NewItem, requireOpenItem } from './items.ts';

/**
 * Puts something to the person on behalf of a tool call. The first time, it stores the item and parks the run;
 * when the call is made again, it gives the answer, which is null if the person went on without giving one.
 */
export function ask(
  { host: { board }, run, key }: CallContext,
  item: Pick<NewItem, 'kind' | 'message' | 'choices'>,
): { answer: string | null } | 'awaiting' {
  const asked = itemOfCall(board, key);
  if (asked && !asked.open) return { answer: asked.answer };

  const { profile, session } = run.conversation;
  board.db.transaction(() => {
    const stored = asked
      ? requireOpenItem(board, asked.id)
      : addItem(board, { ...item, profile, session, task: run.owner.card?.task ?? null, call: key });
    run.owner.park?.(stored);
  });
  return 'awaiting';
}
