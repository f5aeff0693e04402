// All that agents make from one thing a person asked for shares one allowance, so they cannot feed each other for ever.
import type { Run } from '#host/runs/run.ts';
import {
  countTasksFrom,
  insertLineage,
  insertRound,
  type Maker,
  originOf,
  roundsUsed,
} from '#host/state/board/lineage.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import type { WorkContext } from '#host/work/context.ts';
import { Refusal } from '#shared/refusal.ts';

const ROUND_ENDS = new Set<string | null>(['waiting', 'blocked', 'completed']);

export function makerOf({ board }: WorkContext, { owner: { claim }, conversation }: Run): Maker {
  if (claim) {
    const round = runsOf(board, claim.task).filter(({ outcome }) => ROUND_ENDS.has(outcome)).length;
    return { origin: originOf(board, claim.task), id: claim.task, round };
  }
  const heard = readMessages(conversation).filter((message) => message.role === 'user');
  const asked = heard.findLast(({ origin }) => origin === 'person');
  const { session } = conversation;
  return { origin: `${session}:${asked?.id}`, id: session, round: heard.at(-1)?.id ?? 0 };
}

const usedUp = (what: string, key: string): Refusal =>
  new Refusal(
    `This work has had its ${what} (${key}). Add no more: finish with what there is, and say what is left undone.`,
    `这项工作已达到上限（${key}）。请不要再添加，用现有成果收尾，并说明还有什么没做。`,
  );

/** Belongs in the transaction that adds the work. */
export function spendRound(host: WorkContext, maker: Maker): void {
  const limit = host.profiles.team().kanban.max_rounds;
  if (insertRound(host.board, maker) && roundsUsed(host.board, maker) > limit)
    throw usedUp(`${limit} rounds`, 'kanban.max_rounds');
}

/** Belongs in the transaction that makes the card. `chat` is the session that is to hear of its end. */
export function spendTask(host: WorkContext, maker: Maker, task: string, chat: string | null): void {
  const limit = host.profiles.team().kanban.max_cards;
  spendRound(host, maker);
  insertLineage(host.board, task, maker.origin, chat);
  if (countTasksFrom(host.board, maker.origin) > limit) throw usedUp(`${limit} tasks`, 'kanban.max_cards');
}
