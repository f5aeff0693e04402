// All that agents make from one thing a person asked for shares one allowance, so they cannot feed each other for ever.
import { Refusal } from '#shared/refusal.ts';
import type { Board } from '../board/board.ts';
import { runsOf } from '../board/run-records.ts';
import type { Host } from '../host.ts';
import type { Run } from '../runs/run.ts';
import { readMessages } from '../sessions/messages.ts';

/** Who is adding work, and for what. */
export interface Maker {
  /** Names what the person asked for: their task, or their message in a chat. */
  origin: string;
  /** The task's id, or the chat's. */
  id: string;
  /** The same until the maker is next woken. */
  round: number;
}

const ROUND_ENDS = new Set<string | null>(['waiting', 'blocked', 'completed']);

export const originOf = ({ db }: Board, task: string): string =>
  db.column<string>('SELECT origin FROM lineage WHERE task = ?', task)[0] ?? task;

export function makerOf({ board }: Host, { owner: { card }, conversation }: Run): Maker {
  if (card) {
    const round = runsOf(board, card.task).filter(({ outcome }) => ROUND_ENDS.has(outcome)).length;
    return { origin: originOf(board, card.task), id: card.task, round };
  }
  const heard = readMessages(conversation).filter((message) => message.role === 'user');
  const asked = heard.findLast(({ origin }) => origin === 'person');
  const { session } = conversation;
  return { origin: `${session}:${asked?.id}`, id: session, round: heard.at(-1)?.id ?? 0 };
}

export const roundsUsed = ({ db }: Board, { origin, id }: Omit<Maker, 'round'>): number =>
  db.column('SELECT round FROM rounds WHERE origin = ? AND maker = ?', origin, id).length;

export function forgetRounds({ db }: Board, maker: string): void {
  db.run('DELETE FROM rounds WHERE maker = ?', maker);
}

const usedUp = (what: string, key: string): Refusal =>
  new Refusal(
    `This work has had its ${what} (${key}). Add no more: finish with what there is, and say what is left undone.`,
    `这项工作已达到上限（${key}）。请不要再添加，用现有成果收尾，并说明还有什么没做。`,
  );

/** Belongs in the transaction that adds the work. */
export function spendRound(host: Host, maker: Maker): void {
  const limit = host.profiles.team().kanban.max_rounds;
  const { changes } = host.db.run('INSERT OR IGNORE INTO rounds VALUES (@origin, @id, @round)', maker);
  if (changes > 0 && roundsUsed(host.board, maker) > limit)
    throw usedUp(`${limit} rounds`, 'kanban.max_rounds');
}

/** Belongs in the transaction that makes the card. `chat` is the session that is to hear of its end. */
export function spendCard(host: Host, maker: Maker, task: string, chat: string | null): void {
  const limit = host.profiles.team().kanban.max_cards;
  spendRound(host, maker);
  host.db.run('INSERT INTO lineage (task, origin, chat) VALUES (?, ?, ?)', task, maker.origin, chat);
  // Only the person archives, so that frees nothing by itself.
  const made = host.db.column(
    "SELECT task FROM lineage JOIN tasks ON id = task WHERE origin = ? AND status != 'archived'",
    maker.origin,
  );
  if (made.length > limit) throw usedUp(`${limit} tasks`, 'kanban.max_cards');
}
