// Work that meets a cap waits in the Inbox.
import { type Cap, formatAmount } from '#shared/budget.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { InboxItem } from '#shared/inbox.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { Host } from '../host.ts';
import { parkOn } from '../inbox/ask.ts';
import { openItems } from '../inbox/items.ts';
import type { Run } from '../runs/run.ts';

const TOP_UP = { en: 'Top it up to go on.', zh: '追加预算即可继续。' };
const RAISE = { en: 'Raise it to have the chat summarised.', zh: '提高预算后才能压缩对话。' };

export function describeCap({ scope, of, unit, limit, spent }: Cap, wayOut: Phrase = TOP_UP): Phrase {
  const [used, all] = [formatAmount(unit, spent), formatAmount(unit, limit)];
  const whose = {
    task: { en: `The budget of task ${of}`, zh: `任务 ${of} 的预算` },
    agent: { en: `Today’s budget of ${of}`, zh: `${of} 今天的预算` },
    team: { en: 'Today’s budget of the team', zh: '团队今天的预算' },
  }[scope];
  const tokens = unit === 'tokens' ? ' tokens' : '';
  return {
    en: `${whose.en} has no room for another model call: ${used} of ${all}${tokens} spent. ${wayOut.en}`,
    zh: `${whose.zh}已不够再调用一次模型：${all}${tokens} 中已用 ${used}。${wayOut.zh}`,
  };
}

export function parkAtCap({ board }: Host, run: Run, cap: Cap): RunEnd {
  // The person who asked for a summary is there to be told, and the chat has nothing to go on with.
  if (run.owner.compacts) return { kind: 'failed', reason: describeCap(cap, RAISE) };
  const phrase = describeCap(cap);
  return parkOn(board, run, { kind: 'budget', message: phrase.en, detail: { phrase, cap } });
}

export const budgetWaits = ({ board }: Host): { item: InboxItem; cap: Cap }[] =>
  openItems(board, 'budget').flatMap((item) => (item.detail.cap ? [{ item, cap: item.detail.cap }] : []));

/** A daily cap that work is already waiting on. No more of this agent's tasks start, only to meet it too. */
export const spentDailyCap = (host: Host, profile: string): Cap | undefined =>
  budgetWaits(host).find(({ cap }) => cap.scope === 'team' || (cap.scope === 'agent' && cap.of === profile))
    ?.cap;
