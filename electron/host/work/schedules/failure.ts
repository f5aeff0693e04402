import type { Board } from '#host/state/databases/board.ts';
import { addItem } from '#host/state/inbox/items.ts';
import { addEvent } from '#host/state/schedules/events.ts';
import { recordFiring } from '#host/state/schedules/firings.ts';
import { failureOf, readSchedule } from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import type { Phrase } from '#shared/refusal.ts';
import { triggerOf } from '#shared/schedule.ts';

/** A firing could not start. The person hears of it once, however often it happens before it is mended. */
export function reportFailure(
  board: Board,
  { id, name, profile }: ScheduleSettings,
  dueAt: number,
  error: Phrase,
): void {
  recordFiring(board, id, { dueAt, outcome: 'failed', error });
  if (failureOf(board, id)) return;
  const phrase = {
    en: `The schedule “${name}” could not run. ${error.en}`,
    zh: `定时任务“${name}”未能运行。${error.zh}`,
  };
  const detail = { phrase, schedule: id };
  addItem(board, { kind: 'failure', task: null, profile, session: null, message: phrase.en, detail });
}

/** For a schedule whose failure has just been closed, which lets its waiting events fire at once. */
export function tryAgain({ board, dispatch }: WorkContext, id: string): void {
  const watch = dispatch.watches.get(id);
  if (watch) watch.lookAt = 0;
  if (triggerOf(readSchedule(board, id).schedule) === 'time')
    addEvent(board, id, { kind: 'retry', name: '' });
}
