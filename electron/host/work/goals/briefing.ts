// What an agent that hands out work is told: who is on the team, that it leads a goal, and what became of its tasks.
import type { RunOwner } from '#host/runs/run.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { findGoal } from '#host/state/board/goals.ts';
import { eventsOf, readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { isStuck, watchedBy } from '#host/state/board/waits.ts';
import type { Board } from '#host/state/databases/board.ts';
import { findProject, listProjects } from '#host/state/projects/projects.ts';
import type { BriefPart, WorkContext } from '#host/work/context.ts';
import { describeHandoff } from '#host/work/tasks/briefs/handoff.ts';
import { isConnected, PERSON } from '#shared/profile.ts';
import type { Project } from '#shared/project.ts';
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
That summary is the one final result that the person reads: the answer, where the files are, \
what is still open, and every caveat that a reviewer raised.`;

function describeProject(
  { name, path, repository, checks, reviewer, merge }: Project,
  folder: string | null,
): string {
  const merging =
    merge === 'auto'
      ? 'Troupe merges each finished task, before you are woken.'
      : 'Troupe merges the finished tasks once you have closed the goal and the person says yes, so their work will not be in that folder yet.';
  const worktrees = `Your tasks run side by side, each in a git worktree of its own that is already set up. Leave \`workspace\` out, and \
give paths in a body relative to the project. A task starts with its parents' work. ${merging} It tests them together, and sends \
a conflict back to the task's own agent. Never make a task to merge, to resolve a conflict or to install dependencies.`;
  return paragraphs(
    `## The project ${name}`,
    `It is in ${path}. Before you plan, look at it with search_files and read_file, by that path. Change nothing there yourself.`,
    repository && !folder ? worktrees : `Your tasks work in ${folder ?? path}, one at a time.`,
    listOf('Every task already has these checks', checks),
    reviewer &&
      `Every task is already reviewed by ${reviewer === PERSON ? 'the person' : reviewer}, so make no task for a review.`,
  );
}

export function leadParts(board: Board, task: string): BriefPart[] {
  const goal = findGoal(board, task);
  const news = watchedBy(board, task).flatMap((card) => newsOf(board, card));
  if (!goal) return news;
  const project = findProject(board, readTask(board, task).project);
  const where = project
    ? describeProject(project, goal.folder)
    : goal.folder &&
      `Your tasks work in ${goal.folder}, one at a time. Before you plan, read that folder to see what it holds.`;
  return [{ key: 'goal', essential: true, text: () => paragraphs(LEADING, where) }, ...news];
}

const DESCRIPTION_LENGTH = 300;
const GENERALIST = 'A general assistant, with no stated speciality.';

/** The part of the system prompt that tells an agent whom it can give tasks to, and where. */
export function describeTeam(host: WorkContext, owner: RunOwner): string | undefined {
  if (owner.claim?.role === 'review' || !offeredTool(host, owner, 'kanban_create')) return undefined;
  const lines = host.profiles
    .names()
    .map(host.profiles.describe)
    .filter(isConnected)
    .map(
      ({ name, description }) =>
        `${name}: ${clipped(squeezed(description), DESCRIPTION_LENGTH) || GENERALIST}`,
    );
  const projects = listProjects(host.board).map(({ name, path }) => `${name}: ${path}`);
  return (
    paragraphs(
      listOf('The agents that can be given tasks', lines),
      listOf('The projects that a task can name', projects),
    ) || undefined
  );
}
