// Tells clients what has changed on the board, after the dispatcher has had its look.
import { type BoardChange, isPaused } from '../board/board.ts';
import { readCard } from '../board/cards.ts';
import { tasksOf } from '../board/views.ts';
import type { Host } from '../host.ts';
import { surveyHolds } from './holds.ts';
import { agentsWithReadyCards, isMoving } from './queue.ts';

export interface News {
  changes: BoardChange[];
  /** The team-wide state that clients last heard of. */
  standing: string;
}

export const createNews = (): News => ({ changes: [], standing: '' });

/** Whatever can change why a card waits without the card itself changing. */
function standingOf(host: Host): string {
  const holds = surveyHolds(host);
  const agents = agentsWithReadyCards(host).map((agent) => {
    const hold = holds.onAgent(agent);
    return [agent, hold?.message ?? holds.runs.map(({ task }) => task), hold?.until];
  });
  return JSON.stringify([isPaused(host.board), isMoving(host, holds), agents]);
}

export function publish(host: Host): void {
  const { news } = host.dispatch;
  const changes = news.changes.splice(0);
  const ids = new Set(
    changes.flatMap((it) => (it.kind === 'card' ? it.id : it.kind === 'event' ? it.event.task : [])),
  );
  const tasks = tasksOf(
    host,
    [...ids].map((id) => readCard(host.board, id)),
  );
  if (tasks.length > 0) host.emit({ type: 'tasks.changed', tasks });

  const byId = new Map(tasks.map((task) => [task.id, task]));
  for (const { event } of changes.filter((change) => change.kind === 'event')) {
    const task = byId.get(event.task);
    if (task) host.emit({ type: 'task.event', event, task });
  }
  if (changes.some(({ kind }) => kind === 'inbox')) host.emit({ type: 'inbox.changed' });
  if (changes.some(({ kind }) => kind === 'schedules')) host.emit({ type: 'schedules.changed' });

  const standing = standingOf(host);
  if (changes.some(({ kind }) => kind === 'team')) host.emit({ type: 'board.changed', cards: 'all' });
  else if (standing !== news.standing) host.emit({ type: 'board.changed', cards: 'in_line' });
  news.standing = standing;
}
