// Cards as clients see them.
import type { Task, TaskDetail } from '#shared/board.ts';
import { isAlarming } from '#shared/workspace.ts';
import { gapsOfEach } from '../changes/changes.ts';
import { verdictsOfEach } from '../checks/checks.ts';
import { surveyHolds } from '../dispatch/holds.ts';
import type { Host } from '../host.ts';
import { type Card, childrenOf, commentsOf, eventsOf, parentsOfEach, readCard } from './cards.ts';
import { runsOf } from './run-records.ts';

export function tasksOf(host: Host, cards: Card[]): Task[] {
  const holds = surveyHolds(host);
  const ids = cards.map(({ id }) => id);
  const verdictOf = verdictsOfEach(host.board, ids);
  const gapsOf = gapsOfEach(host.board, ids);
  const parentsOf = parentsOfEach(host.board, ids);
  return cards.map((card) => {
    const {
      workspaceFixed: _a,
      blockedReason: _b,
      failures: _c,
      retryAt: _d,
      idempotencyKey: _e,
      reviewRounds: _f,
      agent: _g,
      stage,
      ...task
    } = card;
    const reviewing = stage === 'review' && card.status !== 'archived';
    const isHandedIn = reviewing || card.completedAt !== null;
    return {
      ...task,
      reviewing,
      verdict: isHandedIn ? verdictOf(card.id) : null,
      partlyRecorded: isHandedIn && gapsOf(card.id).some(isAlarming),
      parents: parentsOf(card.id),
      waiting: holds.on(card),
    };
  });
}

export const taskOf = (host: Host, id: string): Task => tasksOf(host, [readCard(host.board, id)])[0] as Task;

export function detailOf(host: Host, id: string): TaskDetail {
  const { board } = host;
  const task = taskOf(host, id);
  return {
    task,
    parents: task.parents,
    children: childrenOf(board, id),
    comments: commentsOf(board, id),
    events: eventsOf(board, id),
    runs: runsOf(board, id),
  };
}
