// Work that waits on a cap goes on when the cap is topped up, raised or removed, or when its day is over.
import type { Cap } from '#shared/budget.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { dayOf } from '../day.ts';
import type { Host } from '../host.ts';
import { goOnAfter } from '../inbox/go-on.ts';
import { closeItem } from '../inbox/items.ts';
import { capsOf, keyOf } from './caps.ts';
import { budgetWaits } from './parking.ts';

function hasEased(host: Host, cap: Cap): boolean {
  if (cap.day !== null && cap.day !== dayOf()) return true;
  return (capsOf(host, cap).find(({ unit }) => unit === cap.unit)?.limit ?? Infinity) > cap.limit;
}

/** Lets go on all that waits on a cap which has since risen, gone or renewed. Returns when to look again. */
export function resumeFunded(host: Host, actor: string | null = null): number {
  const midnight = new Date().setHours(24, 0, 0, 0);
  let next = Infinity;
  for (const { item, cap } of budgetWaits(host)) {
    if (hasEased(host, cap)) {
      host.db.transaction(() => {
        closeItem(host.board, item.id, null);
        goOnAfter(host, item, actor);
      });
    } else if (cap.day !== null) next = midnight;
  }
  return next;
}

export function topUp(host: Host, { id, detail: { cap } }: InboxItem, amount: number): void {
  if (!cap) throw new Refusal(`${id} is not about a budget.`, `${id} 与预算无关。`);
  if (cap.unit === 'tokens' && !Number.isInteger(amount)) {
    throw new Refusal(
      'This budget is in tokens, so give a whole number.',
      '这项预算以 token 计，请填写整数。',
    );
  }
  host.db.run('INSERT INTO topups VALUES (?, ?)', keyOf(cap), amount);
  resumeFunded(host, PERSON);
}
