// Work that meets a cap waits in the Inbox, until the cap is raised or its day is over.
import { type Cap, formatAmount } from '#shared/budget.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import type { Host } from '../host.ts';
import { goOnAfter } from '../inbox/go-on.ts';
import { addItem, closeItem, openItems } from '../inbox/items.ts';
import type { Run } from '../runs/run.ts';
import { capsOf, keyOf } from './caps.ts';
import { dayOf } from './ledger.ts';

/** Timers stand still while the computer sleeps, so midnight is looked for, not timed. */
const LOOK_AGAIN_MS = 60_000;

export function describeCap({ scope, of, unit, limit, spent }: Cap): Phrase {
  const [used, all] = [formatAmount(unit, spent), formatAmount(unit, limit)];
  const whose = {
    task: { en: `The budget of task ${of}`, zh: `任务 ${of} 的预算` },
    agent: { en: `Today’s budget of ${of}`, zh: `${of} 今天的预算` },
    team: { en: 'Today’s budget of the team', zh: '团队今天的预算' },
  }[scope];
  const tokens = unit === 'tokens' ? ' tokens' : '';
  return {
    en: `${whose.en} has no room for another model call: ${used} of ${all}${tokens} spent. Top it up to go on.`,
    zh: `${whose.zh}已不够再调用一次模型：${all}${tokens} 中已用 ${used}。追加预算即可继续。`,
  };
}

export function parkAtCap({ board }: Host, run: Run, cap: Cap): RunEnd {
  const { profile, session } = run.conversation;
  const phrase = describeCap(cap);
  board.db.transaction(() => {
    const task = run.owner.card?.task ?? null;
    run.owner.park?.(
      addItem(board, { kind: 'budget', task, profile, session, message: phrase.en, detail: { phrase, cap } }),
    );
  });
  return { kind: 'parked' };
}

const budgetWaits = ({ board }: Host): { item: InboxItem; cap: Cap }[] =>
  openItems(board, 'budget').flatMap((item) => (item.detail.cap ? [{ item, cap: item.detail.cap }] : []));

/** A daily cap that work is already waiting on. No more of this agent's tasks start, only to meet it too. */
export const spentDailyCap = (host: Host, profile: string): Cap | undefined =>
  budgetWaits(host).find(({ cap }) => cap.scope === 'team' || (cap.scope === 'agent' && cap.of === profile))
    ?.cap;

function hasEased(host: Host, cap: Cap): boolean {
  if (cap.day !== null && cap.day !== dayOf()) return true;
  return (capsOf(host, cap).find(({ unit }) => unit === cap.unit)?.limit ?? Infinity) > cap.limit;
}

/** Lets go on all that waits on a cap which has since risen, gone or renewed. Returns when to look again. */
export function resumeFunded(host: Host, actor: string | null = null): number {
  let next = Infinity;
  for (const { item, cap } of budgetWaits(host)) {
    if (hasEased(host, cap)) {
      host.db.transaction(() => {
        closeItem(host.board, item.id, null);
        goOnAfter(host, item, actor);
      });
    } else if (cap.day !== null) next = Date.now() + LOOK_AGAIN_MS;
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
