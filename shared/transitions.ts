import type { Status, TaskEventKind } from './board.ts';

interface Transition {
  from: readonly Status[];
  /** `queue` is `todo` while a parent is unfinished; then `review` for work that is handed in, or else `ready`. */
  to: Status | 'queue';
  event: TaskEventKind;
}

/** Every way in which a card's status can change. */
export const transitions = {
  promote: { from: ['triage'], to: 'queue', event: 'promoted' },
  free: { from: ['todo'], to: 'queue', event: 'freed' },
  hold: { from: ['ready', 'review'], to: 'todo', event: 'held' },
  start: { from: ['ready', 'review'], to: 'running', event: 'started' },
  requeue: { from: ['running', 'review'], to: 'queue', event: 'requeued' },
  wait: { from: ['running'], to: 'queue', event: 'held' },
  submit: { from: ['running'], to: 'review', event: 'submitted' },
  requestChanges: { from: ['review', 'todo', 'running', 'blocked'], to: 'queue', event: 'changes_requested' },
  block: { from: ['todo', 'ready', 'running', 'review'], to: 'blocked', event: 'blocked' },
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
