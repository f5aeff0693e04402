// What the maker of a task hears of it: its handoff, or why it is stuck.
import type { Phrase } from '#shared/refusal.ts';
import type { Board } from '../board/board.ts';
import { type Card, eventsOf } from '../board/cards.ts';
import { describeHandoff } from '../dispatch/handoff.ts';
import { isStuck } from './waits.ts';

/** Nothing while the task is still on its way. The key names this one piece of news. */
export function newsOf(board: Board, card: Card): { key: string; text(): string }[] {
  const { id, title, status, completedAt, blockedReason } = card;
  if (completedAt) return [{ key: `handoff:${id}:${completedAt}`, text: () => describeHandoff(board, card) }];
  if (!isStuck(board, card)) return [];
  const event = eventsOf(board, id).findLast(({ kind }) => kind === status);
  const why = blockedReason ? (JSON.parse(blockedReason) as Phrase).en : 'It will not be finished.';
  return [{ key: `stuck:${event?.id}`, text: () => `## ${id} is ${status}: ${title}\n\n${why}` }];
}
