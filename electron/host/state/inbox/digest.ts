// What has happened since the person last looked. No model is asked.
import { type Board, readFlag, writeFlag } from '#host/state/databases/board.ts';
import { spendingSince } from '#host/state/usage/ledger.ts';
import type { Digest } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
// What has happened since the person last looked. No model is asked.

const MOST_LISTED = 200;

export function markDigestSeen(board: Board, until: number): void {
  writeFlag(board.db, 'seen', String(Math.min(until, Date.now())));
  board.report({ kind: 'inbox' });
}

export function digestOf({ db }: Board): Digest {
  const since = Number(readFlag(db, 'seen') ?? 0);
  // Not what the person completed or approved: that is no news to them.
  const finished = db.all<Digest['finished'][number]>(
    `SELECT id AS task, title, assignee, summary, completed_at AS at,
       (SELECT sum(cost) FROM usage WHERE task = tasks.id) AS cost,
       (SELECT total(input_tokens + output_tokens) FROM usage WHERE task = tasks.id) AS tokens
     FROM tasks WHERE completed_at > @since AND EXISTS (
       SELECT 1 FROM events WHERE task = tasks.id AND kind = 'completed' AND created_at > @since AND actor IS NOT '${PERSON}'
     ) ORDER BY completed_at DESC`,
    { since },
  );
  return {
    since: since || null,
    until: Date.now(),
    finished: finished.slice(0, MOST_LISTED),
    finishedCount: finished.length,
    setbacks: db
      .all<Omit<Digest['setbacks'][number], 'phrase'> & { zh: string }>(
        `SELECT task, title, status, count(*) AS count, outcome, error, coalesce(error_zh, error) AS zh, max(ended_at) AS at
       FROM runs JOIN tasks ON tasks.id = task
       WHERE ended_at > ? AND error IS NOT NULL GROUP BY task ORDER BY at DESC LIMIT ${MOST_LISTED}`,
        since,
      )
      .map(({ zh, ...setback }) => ({ ...setback, phrase: { en: setback.error, zh } })),
    missed: db.all(
      `SELECT schedules.id AS schedule, name, total(count) AS count, min(due_at) AS at
       FROM firings JOIN schedules ON schedules.id = firings.schedule
       WHERE noted_at > ? AND outcome != 'fired' GROUP BY schedules.id ORDER BY at`,
      since,
    ),
    spending: spendingSince(db, since),
  };
}
