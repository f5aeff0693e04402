import type { Spending } from '#shared/subagents.ts';
import type { Conversation } from '../sessions/histories.ts';
import { WITH_BRANCH } from './records.ts';

/** What a session's model calls have used, with those of all the subagents under it. */
export const spendingOf = ({ db, session }: Conversation): Spending =>
  db.get(
    `${WITH_BRANCH}, used (usage) AS (
       SELECT coalesce(rest ->> 'usage', rest ->> '$.compaction.usage') FROM messages WHERE session IN branch
     )
     SELECT total(usage ->> 'inputTokens') AS inputTokens, total(usage ->> 'outputTokens') AS outputTokens,
       sum(usage ->> 'cost') AS cost FROM used`,
    session,
  ) as Spending;

export const addSpending = (all: Spending[]): Spending =>
  all.reduce(
    (sum, each) => ({
      inputTokens: sum.inputTokens + each.inputTokens,
      outputTokens: sum.outputTokens + each.outputTokens,
      cost: each.cost === null ? sum.cost : (sum.cost ?? 0) + each.cost,
    }),
    { inputTokens: 0, outputTokens: 0, cost: null },
  );
