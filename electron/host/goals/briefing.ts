// What a task's agent is told beyond its own card: that it leads a goal, and what became of the tasks it waited for.
import { paragraphs } from '#shared/text.ts';
import type { Board } from '../board/board.ts';
import { newsOf } from '../lead/news.ts';
import { watchedBy } from '../lead/waits.ts';
import { findGoal } from './records.ts';

const LEADING = `## You lead this goal

Plan it, and leave the work to the team. Make each task with kanban_create: an assignee, a body that stands by itself, \
\`parents\` where it needs another's result, and \`checks\` where a command can prove it done. Then call kanban_wait.
You will be woken with the handoffs. Add tasks only if the goal is not met; otherwise close it with kanban_complete. \
That summary is the one final result that the person reads: the answer, where the files are, and what is still open.`;

export function leadParts(board: Board, task: string): ReturnType<typeof newsOf> {
  const goal = findGoal(board, task);
  const news = watchedBy(board, task).flatMap((card) => newsOf(board, card));
  if (!goal) return news;
  const where = goal.folder && `Your tasks work in ${goal.folder}, one at a time.`;
  return [{ key: 'goal', text: () => paragraphs(LEADING, where) }, ...news];
}
