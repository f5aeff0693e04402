// Which card runs next, and whether any ever will.
import type { BoardState } from '#shared/api/board.ts';
import type { WaitingKind } from '#shared/board.ts';
import { isPaused } from '../board/board.ts';
import { type Card, IN_TURN, SELECT_CARDS } from '../board/cards.ts';
import type { Host } from '../host.ts';
import { dueSchedules } from '../schedules/store.ts';
import { type Holds, surveyHolds } from './holds.ts';

/** Holds on an agent that lift with no help from a person. */
const PASSING = new Set<WaitingKind | undefined>([undefined, 'capacity', 'rate_limit', 'stopping']);

export type AssignedCard = Card & { agent: string };

/** The cards that wait for their turn, through the index that holds only them. */
export const QUEUED = "INDEXED BY tasks_in_turn WHERE status IN ('ready', 'review')";

export const agentsWithReadyCards = ({ db }: Host): (string | null)[] =>
  db.column(`SELECT DISTINCT agent FROM tasks ${QUEUED}`);

function firstFree(host: Host, holds: Holds, agent: string | null): AssignedCard[] {
  if (holds.onAgent(agent)) return [];
  const cards = host.db.each<AssignedCard>(`${SELECT_CARDS} ${QUEUED} AND agent = ? ${IN_TURN}`, agent);
  for (const card of cards) if (!holds.on(card)) return [card];
  return [];
}

/** The highest priority; then the least busy agent, so that one agent's pile starves nobody; then the first in line. */
export function nextCard(host: Host): AssignedCard | undefined {
  const holds = surveyHolds(host);
  const load = ({ agent }: Card): number => holds.runs.filter(({ profile }) => profile === agent).length;
  return agentsWithReadyCards(host)
    .flatMap((agent) => firstFree(host, holds, agent))
    .sort((a, b) => b.priority - a.priority || load(a) - load(b) || a.position - b.position)[0];
}

/** Whether all of an agent's ready cards wait for a backend that is out of reach, or for the folder of one that does. */
function isStranded({ db }: Host, holds: Holds, agent: string | null): boolean {
  for (const card of db.each<Card>(`${SELECT_CARDS} ${QUEUED} AND agent = ?`, agent)) {
    const kind = holds.on(card)?.kind;
    if (kind !== 'out_of_reach' && kind !== 'workspace') return false;
  }
  return true;
}

export function isMoving(host: Host, holds: Holds): boolean {
  if (!host.dispatch.active) return false;
  return (
    holds.runs.length > 0 ||
    dueSchedules(host.board, Date.now()).length > 0 ||
    agentsWithReadyCards(host).some(
      (agent) => PASSING.has(holds.onAgent(agent)?.kind) && !isStranded(host, holds, agent),
    )
  );
}

export function boardState(host: Host): BoardState {
  const [open = 0] = host.db.column<number>(
    "SELECT count(*) FROM tasks WHERE status NOT IN ('done', 'archived')",
  );
  return { paused: isPaused(host.board), moving: isMoving(host, surveyHolds(host)), open };
}
