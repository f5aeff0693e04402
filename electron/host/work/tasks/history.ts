// What the team did between two days, and what one agent has on its plate. No model is asked.
import type { Handlers } from '#host/base/handlers.ts';
import { eachPage } from '#host/base/utils/slices.ts';
import { requireBoard } from '#host/state/board/boards.ts';
import { costOfTask } from '#host/state/board/goals.ts';
import { agendaOf, latestResultsOf, listTaskIds, workedBetween } from '#host/state/board/lists.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { readProject } from '#host/state/projects/projects.ts';
import { spendingBetween } from '#host/state/usage/ledger.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { historyApi, TeamHistory } from '#shared/api/history.ts';
import type { Params } from '#shared/api/index.ts';
import { dayAfter, dayOf, parseDay } from '#shared/days.ts';
import { Refusal } from '#shared/refusal.ts';
import { quoted } from '#shared/text.ts';
import { tasksOf } from './views.ts';

const MOST_IN_AGENDA = 5;

function requireDay(text: string): string {
  const day = parseDay(text);
  if (day) return day;
  throw new Refusal(
    `${quoted(text)} is not a date. Write it like ${dayOf()}, or as days ago like 7d.`,
    `${quoted(text)} 不是有效的日期。请写成 ${dayOf()} 这样的格式。`,
  );
}

const startOf = (day: string): number => new Date(`${day}T00:00`).getTime();

export async function historyOf(host: WorkContext, filter: Params<'task.history'>): Promise<TeamHistory> {
  const { board, db } = host;
  const [since, until] = [requireDay(filter.since), requireDay(filter.until ?? '0d')];
  if (since > until)
    throw new Refusal(
      `${since} is after ${until}. Give an earlier first day.`,
      `${since} 晚于 ${until}。请选更早的开始日期。`,
    );
  const [from, to] = [startOf(since), startOf(dayAfter(until, 1))];
  const { status = null, assignee = null, project } = filter;
  const wanted = new Set(
    listTaskIds(board, { board: filter.board ?? null, status, assignee, project, archived: true }),
  );
  const worked = workedBetween(board, from, to).filter(({ id }) => wanted.has(id));
  const tasks: TeamHistory['tasks'] = [];
  await eachPage(worked.slice(0, filter.limit), (page) => {
    const cards = page.map(({ id }) => readTask(board, id));
    for (const [index, task] of tasksOf(host, cards).entries())
      tasks.push({ ...task, at: page[index]?.at ?? 0, spending: costOfTask(board, task.id) });
  });
  return {
    since,
    until,
    tasks,
    count: worked.length,
    finishedCount: worked.filter(({ isFinished }) => isFinished).length,
    spending: spendingBetween(db, since, until, filter.assignee),
  };
}

export const historyHandlers: Handlers<typeof historyApi, WorkContext> = {
  async 'task.history'(host, filter) {
    if (filter.project !== undefined) readProject(host.board, filter.project);
    if (filter.board !== undefined) requireBoard(host.board, filter.board);
    const history = await historyOf(host, filter);
    // A deleted agent's work can still be listed; a misspelt name is not an empty list.
    if (filter.assignee !== undefined && history.count === 0) host.profiles.require(filter.assignee);
    return history;
  },

  'task.agenda'(host, { profile }) {
    const {
      working = [],
      waiting = [],
      next = [],
    } = Object.groupBy(agendaOf(host.board, profile), (card) => {
      if (card.agent !== profile || card.status === 'blocked') return 'waiting';
      return card.status === 'running' ? 'working' : 'next';
    });
    const isLater = ({ status }: TaskRow): number => Number(status === 'todo' || status === 'triage');
    return {
      working: tasksOf(host, working),
      waiting: tasksOf(host, waiting),
      next: tasksOf(host, next.toSorted((a, b) => isLater(a) - isLater(b)).slice(0, MOST_IN_AGENDA)),
      nextCount: next.length,
      latest: tasksOf(host, latestResultsOf(host.board, profile, MOST_IN_AGENDA)),
    };
  },
};
