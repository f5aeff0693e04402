import type { Status, TaskEventKind } from './board.ts';

interface Transition {
  from: readonly Status[];
  /** `queue` is `ready` when every parent is finished, and `todo` otherwise. */
  to: Status | 'queue';
  event: TaskEventKind;
}

/** Every way in which a card's status can change. */
export const transitions = {
  promote: { from: ['triage'], to: 'queue', event: 'promoted' },
  free: { from: ['todo'], to: 'ready', event: 'freed' },
  hold: { from: ['ready'], to: 'todo', event: 'held' },
  start: { from: ['ready'], to: 'running', event: 'started' },
  requeue: { from: ['running'], to: 'queue', event: 'requeued' },
  block: { from: ['todo', 'ready', 'running'], to: 'blocked', event: 'blocked' },
  unblock: { from: ['blocked'], to: 'queue', event: 'unblocked' },
  complete: {
    from: ['triage', 'todo', 'ready', 'running', 'blocked', 'review'],
    to: 'done',
    event: 'completed',
  },
  reopen: { from: ['done', 'archived'], to: 'queue', event: 'reopened' },
  archive: {
    from: ['triage', 'todo', 'ready', 'running', 'blocked', 'review', 'done'],
    to: 'archived',
    event: 'archived',
  },
} as const satisfies Record<string, Transition>;

export type Move = keyof typeof transitions;

export function canMove(status: Status, move: Move): boolean {
  const { from }: Transition = transitions[move];
  return from.includes(status);
}
