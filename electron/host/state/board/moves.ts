// The only place where a card's status changes.
import { type Board, recordEvent } from '#host/state/databases/board.ts';
import { addItem, withdrawItems } from '#host/state/inbox/items.ts';
import { isFinished, type Status } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { canMove, type Move, transitions } from '#shared/transitions.ts';
import { closeLiveRun, type RunResult } from './run-records.ts';
import { askIfStranded } from './stranded.ts';
import { type TaskRow, childrenOf, readTask, unfinishedParentsOf, updateTask } from './tasks.ts';
import { awaitedBy, followWaits } from './waits.ts';

export const STATUS_ZH: Record<Status, string> = {
  triage: '待分拣',
  todo: '等待前置任务',
  ready: '就绪',
  running: '进行中',
  blocked: '受阻',
  review: '待审核',
  done: '已完成',
  archived: '已归档',
};

export interface MoveOptions {
  /** A profile, the person, or null for Troupe itself. */
  actor: string | null;
  detail?: string | Phrase;
  changes?: Partial<TaskRow>;
  /** How the live run ends, if the card is running. */
  run?: RunResult;
}

const isHeld = (board: Board, id: string): boolean =>
  unfinishedParentsOf(board, id).length > 0 || awaitedBy(board, id).length > 0;

function queueStatus(board: Board, { id, stage }: Pick<TaskRow, 'id' | 'stage'>): Status {
  if (isHeld(board, id)) return 'todo';
  return stage === 'review' ? 'review' : 'ready';
}

function refuseMove({ id, status }: TaskRow, move: Move): never {
  const { from, event } = transitions[move];
  const allowed = new Intl.ListFormat('en', { type: 'disjunction' }).format(from);
  const done = move === 'requestChanges' ? 'sent back' : event;
  throw new Refusal(
    `Task ${id} is ${status}, and only a task that is ${allowed} can be ${done}.`,
    `任务 ${id} 的状态是“${STATUS_ZH[status]}”，此操作只适用于：${from.map((it) => STATUS_ZH[it]).join('、')}。`,
  );
}

export function moveTask(board: Board, id: string, move: Move, options: MoveOptions): void {
  const { actor, detail = null, changes, run = { outcome: 'stopped' } } = options;
  board.db.transaction(() => {
    const card = readTask(board, id);
    if (!canMove(card.status, move)) refuseMove(card, move);
    const { to, event } = transitions[move];

    if (card.status === 'running') closeLiveRun(board, id, run);
    if (card.status === 'blocked' || card.status === 'review') withdrawItems(board, id);
    if (move === 'reopen') board.db.run('UPDATE firings SET quiet = 0 WHERE task = ?', id);
    const next = { ...card, ...changes };
    const status = to === 'queue' ? queueStatus(board, next) : to;
    updateTask(board, id, { note: null, blockedReason: null, retryAt: null, ...changes, status });
    recordEvent(board, id, event, actor, detail);
    if (card.status === 'todo' || status === 'todo') askIfStranded(board, id);
    if (status === 'review' && next.reviewer === PERSON) {
      const message = next.summary ?? next.title;
      addItem(board, {
        kind: 'review',
        task: id,
        profile: next.assignee,
        session: null,
        message,
        detail: {},
      });
    }

    if (isFinished({ status }) || move === 'reopen') {
      for (const child of childrenOf(board, id)) followParents(board, child);
    }
    for (const waiter of followWaits(board, readTask(board, id))) followParents(board, waiter);
  });
}

/** Keeps a card behind its parents, after one of them, or the set of them, has changed. */
export function followParents(board: Board, id: string): void {
  const { status } = readTask(board, id);
  const waits = isHeld(board, id);
  if (!waits && canMove(status, 'free')) moveTask(board, id, 'free', { actor: null });
  else if (waits && canMove(status, 'hold')) moveTask(board, id, 'hold', { actor: null });
  else if (waits && status === 'running') {
    moveTask(board, id, 'requeue', { actor: null, run: { outcome: 'interrupted' } });
  } else {
    askIfStranded(board, id);
    board.report({ kind: 'card', id });
  }
}
