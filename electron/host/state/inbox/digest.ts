// What has happened since the person last looked. No model is asked.
import { type Board, readFlag, writeFlag } from '#host/state/databases/board.ts';
import { spendingSince } from '#host/state/usage/ledger.ts';
import type { Spending } from '#shared/api/usage.ts';
import type { Digest } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';

const MOST_LISTED = 200;

/**
 * What happened while the clock was ahead bears a time that is still to come. Of that, the person has seen whatever is
 * no later than the flag `seen_ahead`.
 */
const isNews = (column: string): string =>
  `${column} > @since AND ${column} NOT BETWEEN @future AND @seenAhead`;

/** An event that brings a result. Not what the person completed or approved: that is no news to them. */
const IS_RESULT = `kind = 'completed' AND actor IS NOT '${PERSON}'`;

/** The results that followed the event `through`, oldest first. An import's, which are older than `since`, are none. */
export const resultsAfter = (
  { db }: Board,
  after: { through: number; since: number },
): { event: number; task: string }[] =>
  db.all(
    `SELECT id AS event, task FROM events WHERE id > @through AND created_at >= @since AND ${IS_RESULT} ORDER BY id`,
    after,
  );

/** For a digest that was last seen at a time that is still to come. */
export function rewindDigest({ db }: Board, now: number): void {
  const seen = Number(readFlag(db, 'seen') ?? 0);
  if (seen <= now) return;
  writeFlag(db, 'seen_ahead', String(seen));
  writeFlag(db, 'seen', String(now));
}

export function markDigestSeen(board: Board, until: number): void {
  writeFlag(board.db, 'seen', String(Math.min(until, Date.now())));
  const [latest = 0] = board.db.column<number>(
    `SELECT coalesce(max(at), 0) FROM (SELECT max(created_at) AS at FROM events UNION SELECT max(ended_at) FROM runs
       UNION SELECT max(noted_at) FROM firings UNION SELECT max(created_at) FROM usage)`,
  );
  writeFlag(board.db, 'seen_ahead', latest > Date.now() ? String(latest) : null);
  board.report({ kind: 'inbox' });
}

export function digestOf({ db }: Board, costOf: (task: string) => Spending): Digest {
  const since = Number(readFlag(db, 'seen') ?? 0);
  const times = { since, future: Date.now() + 1, seenAhead: Number(readFlag(db, 'seen_ahead') ?? 0) };
  const finished = db.all<Omit<Digest['finished'][number], 'cost' | 'tokens'>>(
    `SELECT id AS task, title, assignee, summary, completed_at AS at
     FROM tasks WHERE ${isNews('completed_at')} AND EXISTS (
       SELECT 1 FROM events WHERE task = tasks.id AND created_at > @since AND ${IS_RESULT}
     ) ORDER BY completed_at DESC`,
    times,
  );
  return {
    since: since || null,
    until: Date.now(),
    finished: finished.slice(0, MOST_LISTED).map((it) => {
      const { cost, inputTokens, outputTokens } = costOf(it.task);
      return { ...it, cost, tokens: inputTokens + outputTokens };
    }),
    finishedCount: finished.length,
    setbacks: db
      .all<Omit<Digest['setbacks'][number], 'phrase'> & { zh: string }>(
        `SELECT task, title, status, count(*) AS count, outcome, error, coalesce(error_zh, error) AS zh, max(ended_at) AS at
       FROM runs JOIN tasks ON tasks.id = task
       WHERE ${isNews('ended_at')} AND error IS NOT NULL GROUP BY task ORDER BY at DESC LIMIT ${MOST_LISTED}`,
        times,
      )
      .map(({ zh, ...setback }) => ({ ...setback, phrase: { en: setback.error, zh } })),
    missed: db.all(
      `SELECT schedules.id AS schedule, name, total(count) AS count, min(due_at) AS at
       FROM firings JOIN schedules ON schedules.id = firings.schedule
       WHERE ${isNews('noted_at')} AND outcome IN ('missed', 'overlapped') GROUP BY schedules.id ORDER BY at`,
      times,
    ),
    spending: spendingSince(db, since, [times.future, times.seenAhead]),
  };
}
