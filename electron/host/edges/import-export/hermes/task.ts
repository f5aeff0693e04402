// One of Hermes' tasks, with its comments, runs and events, as rows of Troupe's board.
import { taskWithKey } from '#host/state/board/edit.ts';
import { insertEndedRun } from '#host/state/board/run-records.ts';
import { insertComment, insertTask, type Workspace } from '#host/state/board/tasks.ts';
import { noteGap } from '#host/state/changes/changes.ts';
import { type Board, recordEvent } from '#host/state/databases/board.ts';
import { addItem } from '#host/state/inbox/items.ts';
import type { RunOutcome, Status, TaskEventKind } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { type Phrase, verbatim } from '#shared/refusal.ts';
import { PAUSED } from '../arrival.ts';
import type { Plan } from './plan.ts';
import { jsonOf, recordOf, type Row, textOf, timeOf } from './snapshot.ts';

export interface HermesTask {
  id: string;
  row: Row;
  comments: Row[];
  runs: Row[];
  events: Row[];
}

/** The statuses in which a task never starts by itself. */
const RESTING: Status[] = ['triage', 'blocked', 'done', 'archived'];

const OUTCOMES: Record<string, RunOutcome> = {
  completed: 'completed',
  done: 'completed',
  review_requested: 'completed',
  changes_requested: 'changes_requested',
  blocked: 'blocked',
  crashed: 'crashed',
  timed_out: 'timed_out',
  stale: 'stalled',
  rate_limited: 'rate_limited',
  failed: 'failed',
  spawn_failed: 'failed',
  gave_up: 'failed',
};

const EVENTS: Record<string, TaskEventKind> = {
  created: 'created',
  edited: 'edited',
  reprioritized: 'edited',
  assigned: 'assigned',
  linked: 'linked',
  unlinked: 'unlinked',
  commented: 'commented',
  heartbeat: 'heartbeat',
  promoted: 'freed',
  claimed: 'started',
  crashed: 'requeued',
  timed_out: 'requeued',
  reclaimed: 'requeued',
  spawn_failed: 'requeued',
  blocked: 'blocked',
  gave_up: 'blocked',
  unblocked: 'unblocked',
  completed: 'completed',
  archived: 'archived',
};

/** It says only which process a run had, and Troupe keeps that with the run. */
const SPAWNED = 'spawned';

export const isCarried = (kind: string): boolean => kind === SPAWNED || Object.hasOwn(EVENTS, kind);

/** Hermes' names for the person. */
const THE_PERSON = ['', 'user', 'dashboard'];

export const isPaused = ({ row }: HermesTask): boolean => !RESTING.some((status) => status === row.status);

function nameHere({ names }: Plan, written: unknown): string {
  const name = textOf(written);
  return names.get(name) ?? (THE_PERSON.includes(name) ? PERSON : name);
}

const payloadOf = (event: Row | undefined): Row => recordOf(jsonOf(event?.payload));

/** What a task was blocked on in Hermes: somebody's question, or a failure. */
function obstacleOf({ row, events }: HermesTask): { kind: 'question' | 'failure'; message: string } | null {
  if (row.status !== 'blocked') return null;
  const event = events.findLast(({ kind }) => EVENTS[textOf(kind)] === 'blocked');
  const { reason, error } = payloadOf(event);
  const message = textOf(reason ?? error ?? row.last_failure_error ?? row.last_spawn_error);
  if (!message) return null;
  return { kind: reason && event?.kind === 'blocked' ? 'question' : 'failure', message };
}

function blockedReason(task: HermesTask): Phrase | null {
  if (isPaused(task)) return PAUSED.hermes;
  if (task.row.status !== 'blocked') return null;
  const obstacle = obstacleOf(task);
  return obstacle
    ? verbatim(obstacle.message)
    : { en: 'It was blocked in Hermes.', zh: '它在 Hermes 中已受阻。' };
}

/** A run that was going on ends here, so that nothing looks for its processes. */
function storeRun(plan: Plan, board: Board, { id, row, events }: HermesTask, run: Row): void {
  const profile = nameHere(plan, run.profile ?? row.assignee);
  const startedAt = timeOf(run.started_at) ?? Date.now();
  const endedAt = timeOf(run.ended_at);
  const session = plan.taskSessions
    .get(id)
    ?.find(
      (it) =>
        it.profile === profile && it.startedAt >= startedAt && it.startedAt < (endedAt ?? Infinity) + 1000,
    );
  const metadata = recordOf(jsonOf(run.metadata));
  const spawned = events.find(({ kind, run_id: of }) => kind === SPAWNED && of === run.id);
  insertEndedRun(board, id, {
    profile,
    session: session?.id ?? `${id}-run-${textOf(run.id)}`,
    pid: Math.trunc(Number(run.worker_pid ?? payloadOf(spawned).pid)) || null,
    outcome: OUTCOMES[textOf(run.outcome ?? run.status)] ?? 'interrupted',
    summary: textOf(run.summary) || null,
    metadata: Object.keys(metadata).length > 0 ? metadata : null,
    error: textOf(run.error) || null,
    startedAt,
    endedAt: endedAt ?? timeOf(run.last_heartbeat_at) ?? startedAt,
  });
}

function storeEvent(plan: Plan, board: Board, task: HermesTask, event: Row): void {
  const kind = EVENTS[textOf(event.kind)];
  if (!kind) return;
  const { author, assignee, parent, reason, error, note } = payloadOf(event);
  const runner = task.runs.find(({ id }) => id === event.run_id)?.profile;
  const actor = kind === 'created' ? task.row.created_by : (author ?? runner);
  const detail =
    kind === 'assigned' && assignee ? nameHere(plan, assignee) : (parent ?? reason ?? error ?? note);
  recordEvent(
    board,
    task.id,
    kind,
    kind === 'freed' || kind === 'requeued' ? null : nameHere(plan, actor),
    textOf(detail) || null,
    timeOf(event.created_at) ?? Date.now(),
  );
}

export function storeTask(
  plan: Plan,
  board: Board,
  slug: string,
  task: HermesTask,
  workspace: Workspace,
): void {
  const { id, row, runs, comments, events } = task;
  const createdAt = timeOf(row.created_at) ?? 0;
  const updatedAt = timeOf(events.at(-1)?.created_at) ?? createdAt;
  const reason = blockedReason(task);
  const assignee = row.assignee ? nameHere(plan, row.assignee) : null;
  const inReview = row.status === 'review';
  const isFinished = row.status === 'done' || (row.status === 'archived' && Boolean(row.completed_at));
  const key = textOf(row.idempotency_key) || undefined;
  insertTask(board, {
    ...workspace,
    id,
    board: slug,
    title: textOf(row.title).trim() || id,
    body: textOf(row.body),
    status: reason ? 'blocked' : (row.status as Status),
    assignee,
    reviewer: inReview ? PERSON : null,
    stage: inReview ? 'review' : 'work',
    maxRuntime: Math.trunc(Number(row.max_runtime_seconds)) || null,
    priority: Math.trunc(Number(row.priority)) || 0,
    summary:
      textOf(row.result) ||
      ((isFinished || inReview) && textOf(runs.findLast((run) => run.summary)?.summary)) ||
      null,
    blockedReason: reason && JSON.stringify(reason),
    idempotencyKey: key && !taskWithKey(board, slug, key) ? key : null,
    createdBy: nameHere(plan, row.created_by),
    createdAt,
    updatedAt,
    completedAt: isFinished ? (timeOf(row.completed_at) ?? updatedAt) : null,
  });
  for (const { author, body, created_at: at } of comments) {
    insertComment(board, id, {
      author: nameHere(plan, author),
      body: textOf(body),
      createdAt: timeOf(at) ?? createdAt,
    });
  }
  for (const run of runs) storeRun(plan, board, task, run);
  if (runs.length > 0) noteGap(board, id, 'imported');
  for (const event of events) storeEvent(plan, board, task, event);
  const obstacle = obstacleOf(task);
  if (obstacle) addItem(board, { ...obstacle, task: id, profile: assignee, session: null, detail: {} });
}
