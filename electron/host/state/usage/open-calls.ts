// A request is noted before it is sent, so that it is counted even if the host is killed before its reply is in.
import type { Database } from '#host/base/storage/database.ts';
import { dayOf } from '#shared/days.ts';
import type { ModelEndpoint, Usage } from '#shared/model.ts';
import type { Spender } from './ledger.ts';

type Used = Pick<Usage, 'inputTokens' | 'outputTokens' | 'cost'>;

/** Returns the note's id. */
export const insertOpenCall = (
  db: Database,
  spender: Spender,
  { provider, model }: ModelEndpoint,
  used: Used,
): number =>
  db.unflushed(() =>
    db.run(
      `INSERT INTO open_calls (day, profile, task, provider, model, input_tokens, output_tokens, cost, created_at)
       VALUES (@day, @profile, @task, @provider, @model, @inputTokens, @outputTokens, @cost, @now)`,
      { ...used, ...spender, provider, model, day: dayOf(), now: Date.now() },
    ),
  ).id;

export function updateOpenCall(db: Database, id: number, { outputTokens, cost }: Used): void {
  db.unflushed(() =>
    db.run('UPDATE open_calls SET output_tokens = ?, cost = ? WHERE id = ?', outputTokens, cost, id),
  );
}

export const deleteOpenCall = (db: Database, id: number): void =>
  void db.run('DELETE FROM open_calls WHERE id = ?', id);

/** For a host that is starting: enters in the ledger the requests that the last one never settled. */
export function chargeOpenCalls(db: Database): void {
  if (!db.get('SELECT 1 FROM open_calls')) return;
  const columns = 'day, profile, task, provider, model, input_tokens, output_tokens, cost, created_at';
  db.transaction(() => {
    db.run(`INSERT INTO usage (${columns}, cached_tokens) SELECT ${columns}, 0 FROM open_calls`);
    db.run('DELETE FROM open_calls');
  });
}
