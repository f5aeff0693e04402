// Where a goal's work stands on its way into the target branch.
import type { Board } from '#host/state/databases/board.ts';
import { keptUnder } from './goals.ts';
import { findMerge } from './merges.ts';
import type { TaskRow } from './tasks.ts';
import { isStuck } from './waits.ts';

/** `moving` goes on by itself, and `waiting` needs the person. */
type Standing = 'moving' | 'waiting' | 'settled';

function standingOf(board: Board, card: TaskRow): Standing {
  if (card.repository === null || card.status === 'archived') return 'settled';
  const merge = findMerge(board, card.id);
  if (card.completedAt === null) {
    if (merge?.state !== 'returned') return 'settled';
    return isStuck(board, card) ? 'waiting' : 'moving';
  }
  // Git has not been read since it finished.
  if (merge?.finishedAt !== card.completedAt) return 'moving';
  if (merge.state === 'queued' || merge.state === 'checking') return merge.problem ? 'waiting' : 'moving';
  return merge.state === 'unmerged' || merge.state === 'returned' ? 'waiting' : 'settled';
}

export function mergingOfGoal(board: Board, goal: string): Standing {
  const standings = keptUnder(board, goal).map((card) => standingOf(board, card));
  return (['moving', 'waiting'] as const).find((it) => standings.includes(it)) ?? 'settled';
}
