// What an agent that hands out work is told: who is on the team, that it leads a goal, and what became of its tasks.
import type { RunOwner } from '#host/runs/run.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { findGoal } from '#host/state/board/goals.ts';
import { eventsOf, type TaskRow } from '#host/state/board/tasks.ts';
import { isStuck, watchedBy } from '#host/state/board/waits.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { BriefPart, WorkContext } from '#host/work/context.ts';
import { describeHandoff } from '#host/work/tasks/briefs/handoff.ts';
import type { Phrase } from '#shared/refusal.ts';
import { clipped, listOf, paragraphs, squeezed } from '#shared/text.ts';

/** Nothing while the task is still on its way. The key names this one piece of news. */
export function newsOf(board: Board, card: TaskRow): BriefPart[] {
  const { id, title, status, completedAt, blockedReason } = card;
  if (completedAt) return [{ key: `handoff:${id}:${completedAt}`, text: () => describeHandoff(board, card) }];
  if (!isStuck(board, card)) return [];
  const event = eventsOf(board, id).findLast(({ kind }) => kind === status);
  const why = blockedReason ? (JSON.parse(blockedReason) as Phrase).en : 'It will not be finished.';
  return [{ key: `stuck:${event?.id}`, text: () => `## ${id} is ${status}: ${title}\n\n${why}` }];
}

const LEADING = `## You lead this goal

Plan it, and leave the work to the team. Make each task with kanban_create: an assignee, a body that stands by itself, \
\`parents\` where it needs another's result, and \`checks\` where a command can prove it done. Then call kanban_wait.
You will be woken with the handoffs. Add tasks only if the goal is not met; otherwise close it with kanban_complete. \
That summary is the one final result that the person reads: the answer, where the files are, and what is still open.`;

export function leadParts(board: Board, task: string): BriefPart[] {
  const goal = findGoal(board, task);
  const news = watchedBy(board, task).flatMap((card) => newsOf(board, card));
  if (!goal) return news;
  const where = goal.folder && `Your tasks work in ${goal.folder}, one at a time.`;
  return [{ key: 'goal', essential: true, text: () => paragraphs(LEADING, where) }, ...news];
}

const DESCRIPTION_LENGTH = 300;

/** The part of the system prompt that tells an agent whom it can give tasks to. */
export function describeTeam(host: WorkContext, owner: RunOwner): string | undefined {
  if (!offeredTool(host, owner, 'kanban_create')) return undefined;
  const lines = host.profiles
    .names()
    .map(host.profiles.describe)
    .flatMap(({ name, description, model }) => {
      const about = clipped(squeezed(description), DESCRIPTION_LENGTH);
      return model ? [about ? `${name}: ${about}` : name] : [];
    });
  return listOf('The agents that can be given tasks', lines) || undefined;
}
