// The board as `kanban_list` gives it to a model.
import { costOfTask } from '#host/state/board/goals.ts';
import { latestTasks } from '#host/state/board/lists.ts';
import type { WorkContext } from '#host/work/context.ts';
import { historyOf } from '#host/work/tasks/history.ts';
import { tasksOf } from '#host/work/tasks/views.ts';
import type { Spending } from '#shared/api/usage.ts';
import type { Status, Task } from '#shared/board.ts';
import { formatAmount } from '#shared/budget.ts';
import { dayOf } from '#shared/days.ts';
import { shortened, squeezed } from '#shared/text.ts';

const MOST_LISTED = 100;
/** The rows share this for their results, so that a busy week still fits a small model. */
const RESULTS_LENGTH = 8000;
const LONGEST_RESULT = 400;

interface Filter {
  board?: string;
  status?: Status;
  assignee?: string;
  since?: string;
  until?: string;
}

function costOf({ cost, inputTokens, outputTokens, unpricedCalls }: Spending): string {
  if (cost === null) return `${formatAmount('tokens', inputTokens + outputTokens)} tokens`;
  return `${unpricedCalls > 0 ? 'at least ' : ''}${formatAmount('cost', cost)}`;
}

function rowsOf({ board }: WorkContext, tasks: (Task & { at?: number })[]): string[] {
  const length = Math.min(LONGEST_RESULT, Math.floor(RESULTS_LENGTH / tasks.length));
  return tasks.map(({ id, status, assignee, title, waiting, summary, at, completedAt, updatedAt }) => {
    const spending = costOfTask(board, id);
    const facts = [assignee ?? 'unassigned', dayOf(new Date(at ?? completedAt ?? updatedAt))];
    if (spending.calls > 0) facts.push(costOf(spending));
    const result = summary ? ` → ${shortened(squeezed(summary), length)}` : '';
    return `${id} ${status} (${facts.join(', ')}): ${title}${waiting ? ` [${waiting.message}]` : ''}${result}`;
  });
}

export async function listForModel(host: WorkContext, { since, until, ...filter }: Filter): Promise<string> {
  if (since ?? until) {
    const history = await historyOf(host, {
      ...filter,
      since: since ?? '1970-01-01',
      until,
      limit: MOST_LISTED,
    });
    const { count, finishedCount, tasks, spending } = history;
    return [
      `Today is ${dayOf()}. From ${history.since} to ${history.until}: ${count} worked on, ${finishedCount} finished. Spent, with chats: ${costOf(spending)}.`,
      ...rowsOf(host, tasks),
      ...(count > tasks.length ? ['There are earlier ones. Narrow the dates.'] : []),
    ].join('\n');
  }
  const { board = null, status = null, assignee = null } = filter;
  const cards = latestTasks(host.board, { board, status, assignee, archived: false }, MOST_LISTED + 1);
  const lines = rowsOf(host, tasksOf(host, cards.slice(0, MOST_LISTED)));
  if (cards.length > MOST_LISTED) lines.push('There are more. Filter by status or assignee.');
  return lines.join('\n') || 'There are no such tasks.';
}
