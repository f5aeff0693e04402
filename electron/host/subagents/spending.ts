import type { Spending } from '#shared/api/usage.ts';
import type { Conversation } from '../sessions/histories.ts';
import { SUMS } from '../usage/ledger.ts';
import { WITH_BRANCH } from './records.ts';

/** What a session's model calls have used, with those of all the subagents under it. */
export const spendingOf = ({ db, session }: Conversation): Spending =>
  db.get(
    `${WITH_BRANCH}, replies (usage) AS (
       SELECT coalesce(rest ->> 'usage', rest ->> '$.compaction.usage') FROM messages WHERE session IN branch
     ), used (input_tokens, cached_tokens, output_tokens, cost) AS (
       SELECT usage ->> 'inputTokens', usage ->> 'cachedTokens', usage ->> 'outputTokens', usage ->> 'cost'
       FROM replies WHERE usage IS NOT NULL
     )
     SELECT ${SUMS} FROM used`,
    session,
  ) as Spending;
