// What dropping a card somewhere would do, or why it cannot go there.
import { isFinished, type Task } from '#shared/board.ts';
import { canMove, type Move } from '#shared/transitions.ts';
import { type Cell, type Column, columnOf } from '../layout.ts';

/** An agent in the sidebar, or a cell. `gap` is the index of the card in front of which it would go. */
export type Target = { agent: string } | (Cell & { gap?: number });

export type Step = Extract<Move, 'promote' | 'unblock' | 'reopen' | 'block' | 'complete' | 'archive'>;
export type Verb = Step | 'approve' | 'requestChanges' | 'stop';

export type Obstacle =
  | 'assignFinished'
  | 'orderFinished'
  | 'backToIdeas'
  | 'startByHand'
  | 'alreadyWorking'
  | 'blockIdea'
  | 'blockFinished'
  | 'finishArchived';

export type Plan =
  | { kind: 'stay' }
  | { kind: 'refuse'; obstacle: Obstacle }
  | { kind: 'act'; verb: Verb }
  | { kind: 'assign'; agent: string | null; promote: boolean }
  | { kind: 'reorder'; priority: number; position: number };

/** The moves that lead into each column, and what stands in the way when none applies. */
const WAYS_IN: Record<Column, { steps: Step[]; obstacle(task: Task): Obstacle }> = {
  ideas: { steps: [], obstacle: () => 'backToIdeas' },
  next: { steps: ['promote', 'unblock', 'reopen'], obstacle: () => 'alreadyWorking' },
  working: { steps: [], obstacle: () => 'startByHand' },
  needsYou: { steps: ['block'], obstacle: (task) => (isFinished(task) ? 'blockFinished' : 'blockIdea') },
  done: { steps: ['complete'], obstacle: () => 'finishArchived' },
  archived: { steps: ['archive'], obstacle: () => 'finishArchived' },
};

function enter(task: Task, column: Column): Plan {
  const step = WAYS_IN[column].steps.find((it) => canMove(task.status, it));
  if (column === 'next' && task.status === 'review') return { kind: 'act', verb: 'requestChanges' };
  if (step === 'complete' && task.reviewing) return { kind: 'act', verb: 'approve' };
  if (step === 'block' && task.status === 'running') return { kind: 'act', verb: 'stop' };
  return step ? { kind: 'act', verb: step } : { kind: 'refuse', obstacle: WAYS_IN[column].obstacle(task) };
}

/** Priority outranks position, so a card takes a neighbour's priority unless its own fits between theirs. */
function reorder(task: Task, tasks: Task[], gap: number): Plan {
  const [above, below] = [tasks[gap - 1], tasks[gap]];
  if (above?.id === task.id || below?.id === task.id) return { kind: 'stay' };
  if (isFinished(task)) return { kind: 'refuse', obstacle: 'orderFinished' };
  const priority = Math.min(
    Math.max(task.priority, below?.priority ?? -Infinity),
    above?.priority ?? Infinity,
  );
  const after = above?.priority === priority ? above.position : undefined;
  const before = below?.priority === priority ? below.position : undefined;
  if (after === undefined)
    return { kind: 'reorder', priority, position: before === undefined ? task.position : before - 1 };
  return { kind: 'reorder', priority, position: (after + (before ?? after + 1)) / 2 };
}

export function planDrop(task: Task, target: Target): Plan {
  const cell = 'column' in target ? target : undefined;
  if (target.agent !== undefined && target.agent !== task.assignee) {
    if (isFinished(task)) return { kind: 'refuse', obstacle: 'assignFinished' };
    const promote = cell?.column === 'next' && canMove(task.status, 'promote');
    return { kind: 'assign', agent: target.agent, promote };
  }
  if (!cell) return { kind: 'stay' };
  if (cell.column !== columnOf(task)) return enter(task, cell.column);
  return reorder(task, cell.tasks, cell.gap ?? cell.shown);
}
