import { isFinished } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import { type Card, readCard } from '../board/cards.ts';
import { dependsOn } from '../board/edit.ts';
import { moveCard } from '../board/moves.ts';
import { presentPlan } from '../goals/plan.ts';
import { findGoal, planOf } from '../goals/records.ts';
import { wasDelivered } from '../sessions/queue.ts';
import type { CallContext } from '../tools/host-tool.ts';
import { newsOf } from './news.ts';
import { isStuck, watch } from './waits.ts';

function refuseDependant(own: string, { id }: Card): never {
  throw new Refusal(
    id === own
      ? 'A task cannot wait for itself.'
      : `${id} depends on your own task, so neither could ever go on. Finish yours, and it will start.`,
    `${id} 依赖于你自己的任务，等待它会造成死锁。`,
  );
}

/** Parks a run's card behind others, unless there is news of them already. A goal waits for its whole plan. */
export function waitFor({ host: { board }, run }: CallContext, own: string, ids: string[]): ToolResult {
  const { conversation } = run;
  const goal = findGoal(board, own);
  const plan = goal ? planOf(board, own) : [];
  if (goal && !goal.started && plan.some(({ status }) => status === 'triage')) {
    presentPlan(board, own, conversation);
    return { text: 'The plan has gone to the person, who may change it before it starts.' };
  }

  const cards = [...ids.map((id) => readCard(board, id)), ...plan];
  const open = cards.filter((card) => !isFinished(card));
  for (const card of open) if (dependsOn(board, card.id, own)) refuseDependant(own, card);
  const isNewlyStuck = (card: Card): boolean =>
    isStuck(board, card) && newsOf(board, card).some(({ key }) => !wasDelivered(conversation, key));
  const parks = open.length > 0 && !cards.some(isNewlyStuck);
  watch(board, own, cards, parks);
  if (!parks) return { text: open.length > 0 ? 'Not parked: one is stuck.' : 'Not parked: all have ended.' };

  moveCard(board, own, 'wait', { actor: conversation.profile, run: { outcome: 'waiting' } });
  return { text: 'Parked. The next message says what became of them.' };
}
