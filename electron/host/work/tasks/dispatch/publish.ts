// Tells clients what has changed on the board, after the dispatcher has had its look.
import { agentsWithReadyTasks } from '#host/state/board/lists.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { type BoardChange, isPaused } from '#host/state/databases/board.ts';
import type { News, WorkContext } from '#host/work/context.ts';
import { tasksOf } from '../views.ts';
import { isMoving } from './queue.ts';
import { readWaitReasons } from './wait-reasons.ts';

export const createNews = (): News => ({ changes: [], drafts: new Set(), teamState: '' });

/** A digest of the team-wide state that decides why tasks wait, to tell when clients must hear of it. */
function teamStateOf(host: WorkContext): string {
  const reasons = readWaitReasons(host);
  const agents = agentsWithReadyTasks(host.board).map((agent) => {
    const reason = reasons.onAgent(agent);
    return [agent, reason?.message ?? reasons.runs.map(({ task }) => task), reason?.until];
  });
  return JSON.stringify([isPaused(host.board), isMoving(host, reasons), agents]);
}

const changedTask = (change: BoardChange): string | undefined =>
  change.kind === 'card' ? change.id : change.kind === 'event' ? change.event.task : undefined;

export function addNews({ changes, drafts }: News, change: BoardChange): void {
  changes.push(change);
  for (const draft of drafts) draft.delete(changedTask(change) ?? '');
}

export function publish(host: WorkContext): void {
  const { news } = host.dispatch;
  const changes = news.changes.splice(0);
  const ids = new Set(changes.flatMap((it) => changedTask(it) ?? []));
  const tasks = tasksOf(
    host,
    [...ids].map((id) => readTask(host.board, id)),
  );
  if (tasks.length > 0) host.emit({ type: 'tasks.changed', tasks });

  const byId = new Map(tasks.map((task) => [task.id, task]));
  for (const { event } of changes.filter((change) => change.kind === 'event')) {
    const task = byId.get(event.task);
    if (task) host.emit({ type: 'task.event', event, task });
  }
  if (changes.some(({ kind }) => kind === 'inbox')) host.emit({ type: 'inbox.changed' });
  if (changes.some(({ kind }) => kind === 'schedules')) host.emit({ type: 'schedules.changed' });
  if (changes.some(({ kind }) => kind === 'projects')) host.emit({ type: 'projects.changed' });

  const teamState = teamStateOf(host);
  if (changes.some(({ kind }) => kind === 'team')) host.emit({ type: 'board.changed', cards: 'all' });
  else if (teamState !== news.teamState) host.emit({ type: 'board.changed', cards: 'in_line' });
  news.teamState = teamState;
}
