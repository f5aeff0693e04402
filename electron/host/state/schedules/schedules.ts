// Schedules live in the board's database, so that a firing and its task commit together.
import type { Board } from '#host/state/databases/board.ts';
import { closeItem, type OpenItem, openItems } from '#host/state/inbox/items.ts';
import type { Schedule, ScheduleSettings } from '#shared/api/schedules.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { WEBHOOK } from '#shared/schedule.ts';
import { dropEvents, replaceStamps } from './events.ts';
import { firingsOf, reportsOf, spentBy } from './firings.ts';

const FIRINGS_SHOWN = 10;

type Row = Omit<ScheduleSettings, 'paused' | 'checks'> & { paused: 0 | 1; checks: string };

const SELECT = `SELECT id, profile, name, schedule, timezone, prompt, if_missed AS ifMissed, condition, session, creator,
  project, workspace, checks, reviewer, max_tokens AS maxTokens, max_cost AS maxCost, paused, next_at AS nextAt,
  created_at AS createdAt FROM schedules`;

const select = ({ db }: Board, condition: string, value: unknown): ScheduleSettings[] =>
  db
    .all<Row>(`${SELECT} WHERE ${condition} ORDER BY created_at, id`, value)
    .map((row) => ({ ...row, paused: row.paused === 1, checks: JSON.parse(row.checks) as string[] }));

export const listSchedules = (board: Board, profile?: string): ScheduleSettings[] =>
  select(board, 'profile = coalesce(?, profile)', profile);

export const activeSchedules = (board: Board): ScheduleSettings[] => select(board, 'paused = ?', 0);

export const findSchedule = (board: Board, id: string): ScheduleSettings | undefined =>
  select(board, 'id = ?', id)[0];

export function readSchedule(board: Board, id: string): ScheduleSettings {
  const schedule = findSchedule(board, id);
  if (schedule) return schedule;
  throw new Refusal(
    `There is no schedule "${id}". Look under Schedules, or run: troupe cron list`,
    `没有定时任务“${id}”。`,
  );
}

export const withHistory = (board: Board, settings: ScheduleSettings): Schedule => ({
  ...settings,
  url: settings.schedule === WEBHOOK ? `/p/${settings.profile}/v1/hooks/${settings.id}` : null,
  firings: firingsOf(board, settings.id, FIRINGS_SHOWN),
  lastResult: reportsOf(board, settings.id, 1)[0] ?? null,
  spent: spentBy(board, settings.id),
});

/** The Inbox item that says why it cannot fire. */
export const failureOf = (board: Board, id: string): OpenItem | undefined =>
  openItems(board).find((item) => item.kind === 'failure' && item.detail.schedule === id);

export function withdrawFailure(board: Board, id: string): void {
  const item = failureOf(board, id);
  if (item) closeItem(board, item.id, null);
}

export function saveSchedule(board: Board, schedule: ScheduleSettings): void {
  board.db.run(
    `REPLACE INTO schedules (id, profile, name, schedule, timezone, prompt, if_missed, condition, session, creator, project,
       workspace, checks, reviewer, max_tokens, max_cost, paused, next_at, created_at)
     VALUES (@id, @profile, @name, @schedule, @timezone, @prompt, @ifMissed, @condition, @session, @creator, @project,
       @workspace, @checks, @reviewer, @maxTokens, @maxCost, @paused, @nextAt, @createdAt)`,
    { ...schedule, checks: JSON.stringify(schedule.checks), paused: Number(schedule.paused) },
  );
  board.report({ kind: 'schedules' });
}

export function pauseSchedule(board: Board, schedule: ScheduleSettings): void {
  saveSchedule(board, { ...schedule, paused: true, nextAt: null });
  withdrawFailure(board, schedule.id);
}

/** The firings that have a task stay, since they say what the task is for. */
export function deleteSchedule(board: Board, id: string): void {
  withdrawFailure(board, id);
  dropEvents(board, id);
  replaceStamps(board, id, new Map());
  board.db.run('DELETE FROM firings WHERE schedule = ? AND task IS NULL', id);
  board.db.run('DELETE FROM schedules WHERE id = ?', id);
  board.report({ kind: 'schedules' });
}

/**
 * A deleted agent's schedules are paused, so that a new agent of that name does not inherit them unasked. What it was to
 * review goes to the person, as a project's work does.
 */
export function leaveSchedules(board: Board, profile: string): void {
  for (const schedule of listSchedules(board, profile)) pauseSchedule(board, { ...schedule, session: null });
  board.db.run('UPDATE schedules SET reviewer = ? WHERE reviewer = ?', PERSON, profile);
  board.report({ kind: 'schedules' });
}

/** For a chat that has been deleted. */
export function stopReportingTo(board: Board, chat: { profile: string; session: string }): void {
  for (const schedule of listSchedules(board, chat.profile))
    if (schedule.session === chat.session) saveSchedule(board, { ...schedule, session: null });
}
