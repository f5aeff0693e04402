// Every model call of the whole team, in the board's database, so that it outlives a deleted chat or agent.
import type { Database } from '#host/base/storage/database.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readValue, storeValue } from '#host/state/sessions/sessions.ts';
import { WITH_BRANCH } from '#host/state/sessions/subagents.ts';
import type { TurnUsage } from '#shared/acp.ts';
import type { Grouping, Spending, UsageReport } from '#shared/api/usage.ts';
import { dayOf } from '#shared/days.ts';
import type { ModelEndpoint, Usage } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';

export interface Spender {
  profile: string;
  task: string | null;
}

export function recordCall(
  db: Database,
  spender: Spender,
  reply: Pick<Reply, 'provider' | 'model' | 'usage'>,
  at = Date.now(),
): void {
  const { provider, model, usage } = reply;
  if (!usage) return;
  db.run(
    `INSERT INTO usage (day, profile, task, provider, model, input_tokens, cached_tokens, output_tokens, cost, created_at)
     VALUES (@day, @profile, @task, @provider, @model, @inputTokens, @cachedTokens, @outputTokens, @cost, @at)`,
    { ...usage, ...spender, provider, model, day: dayOf(new Date(at)), at },
  );
}

/**
 * Enters a turn of another vendor's agent, in place of the row that holds its earlier report. Gives the row.
 * It is `estimated` when the vendor's own sign-in pays.
 */
export function recordReport(
  db: Database,
  row: number | null,
  spender: Spender,
  { provider, model, usage, estimated }: TurnUsage & { estimated: boolean },
): number {
  return db.run(
    `REPLACE INTO usage
       (id, day, profile, task, provider, model, input_tokens, cached_tokens, output_tokens, cost, created_at, estimated)
     VALUES (@row, @day, @profile, @task, @provider, @model, @inputTokens, @cachedTokens, @outputTokens, @cost, @at, @estimated)`,
    {
      ...usage,
      ...spender,
      row,
      provider,
      model,
      day: dayOf(),
      at: Date.now(),
      estimated: Number(estimated),
    },
  ).id;
}

export const SUMS = `count(*) AS calls, total(input_tokens) AS inputTokens, total(cached_tokens) AS cachedTokens,
  total(output_tokens) AS outputTokens, sum(cost) AS cost, count(*) - count(cost) AS unpricedCalls`;

const FROM = `FROM usage LEFT JOIN tasks ON tasks.id = task WHERE day >= @from AND profile = coalesce(@profile, profile)`;

const KEYS: Record<Grouping, string> = {
  day: 'day',
  agent: 'profile',
  model: 'model',
  task: "coalesce(task, '')",
};

export interface Filter {
  days: number;
  profile?: string;
}

function valuesOf({ days, profile }: Filter): object {
  const first = new Date();
  first.setDate(first.getDate() - days + 1);
  return { from: dayOf(first), profile: profile ?? null };
}

export function reportUsage(db: Database, by: Grouping, filter: Filter): UsageReport {
  const values = valuesOf(filter);
  return {
    total: db.get<Spending>(`SELECT ${SUMS} ${FROM}`, values) as Spending,
    rows: db.all(
      `SELECT ${KEYS[by]} AS key, ${by === 'task' ? "coalesce(title, '')" : KEYS[by]} AS label, ${SUMS} ${FROM}
       GROUP BY key ORDER BY ${by === 'day' ? 'key' : 'inputTokens + outputTokens DESC'}`,
      values,
    ),
  };
}

export const spendingSince = (db: Database, time: number, except: [from: number, to: number]): Spending =>
  db.get<Spending>(
    `SELECT ${SUMS} FROM usage WHERE day >= ? AND created_at > ? AND created_at NOT BETWEEN ? AND ?`,
    dayOf(new Date(time)),
    time,
    ...except,
  ) as Spending;

export const spendingBetween = (db: Database, since: string, until: string, profile?: string): Spending =>
  db.get(
    `SELECT ${SUMS} FROM usage WHERE day BETWEEN ? AND ? AND profile = coalesce(?, profile)`,
    since,
    until,
    profile ?? null,
  ) as Spending;

export const spendingOn = (db: Database, tasks: string[]): Spending =>
  db.get(
    `SELECT ${SUMS} FROM usage WHERE task IN (SELECT value FROM json_each(?))`,
    JSON.stringify(tasks),
  ) as Spending;

export async function usageCsv(db: Database, filter: Filter): Promise<string> {
  const { default: papa } = await import('papaparse');
  const data = db.all<object>(
    `SELECT day, profile AS agent, provider, model, task, title, ${SUMS} ${FROM}
     GROUP BY day, profile, provider, model, task ORDER BY day, profile, model`,
    valuesOf(filter),
  );
  const fields =
    'day agent provider model task title calls inputTokens cachedTokens outputTokens cost unpricedCalls';
  // The library's own pattern lets a formula through when the cell has a line break. The BOM tells Excel that this is UTF-8.
  return `\uFEFF${papa.unparse({ fields: fields.split(' '), data }, { escapeFormulae: /^[\t\r]|^\s*[=+\-@＝＋－＠]/ })}\r\n`;
}

/** For what a session has used and no message of its own will show. */
export function noteSpending(conversation: Conversation, usages: Usage[]): void {
  if (usages.length === 0) return;
  storeValue(conversation, 'spentBesides', [...(readValue(conversation, 'spentBesides') ?? []), ...usages]);
}

/** What a session's model calls have used, with those of all the subagents under it. */
export const spendingOf = ({ db, session }: Conversation): Spending =>
  db.get(
    `${WITH_BRANCH}, replies (usage) AS (
       SELECT coalesce(rest ->> 'usage', rest ->> '$.compaction.usage') FROM messages WHERE session IN branch
       UNION ALL SELECT value ->> 'usage' FROM messages, json_each(rest, '$.replaced') WHERE session IN branch
       UNION ALL SELECT each.value FROM session_values AS kept, json_each(kept.value) AS each
         WHERE session IN branch AND name = 'spentBesides'
     ), used (input_tokens, cached_tokens, output_tokens, cost) AS (
       SELECT usage ->> 'inputTokens', usage ->> 'cachedTokens', usage ->> 'outputTokens', usage ->> 'cost'
       FROM replies WHERE usage IS NOT NULL
     )
     SELECT ${SUMS} FROM used`,
    session,
  ) as Spending;

export const sumOf = (a: Spending, b: Spending): Spending => ({
  calls: a.calls + b.calls,
  inputTokens: a.inputTokens + b.inputTokens,
  cachedTokens: a.cachedTokens + b.cachedTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  cost: a.cost === null ? b.cost : a.cost + (b.cost ?? 0),
  unpricedCalls: a.unpricedCalls + b.unpricedCalls,
});

export interface ModelHistory {
  calls: number;
  leastInput: number;
  /** Without the replies that ran away, one of which would make every small cap look too small for any reply. */
  usualOutput: number;
  /** What a token has cost on average; null if no call had a price. */
  rate: number | null;
}

const RUNAWAY_TOKENS = 16_000;

export const historyOfModel = (db: Database, { provider, model }: ModelEndpoint): ModelHistory =>
  db.get<ModelHistory>(
    `SELECT count(*) AS calls, coalesce(min(input_tokens), 0) AS leastInput,
       coalesce(avg(output_tokens) FILTER (WHERE output_tokens < ${RUNAWAY_TOKENS}), 0) AS usualOutput,
       sum(cost) / sum(iif(cost IS NULL, 0, input_tokens + output_tokens)) AS rate
     FROM (SELECT * FROM usage WHERE model = ? ORDER BY id DESC LIMIT 200) WHERE provider = ?`,
    model,
    provider,
  ) as ModelHistory;

export const hasCallAt = (db: Database, profile: string, at: number): boolean =>
  db.get(
    'SELECT 1 FROM usage WHERE day = ? AND profile = ? AND created_at = ?',
    dayOf(new Date(at)),
    profile,
    at,
  ) !== undefined;
