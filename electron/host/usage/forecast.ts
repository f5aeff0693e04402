// What a model call is likely to cost, from the price list and from the model's latest calls.
import type { ModelEndpoint } from '#shared/model.ts';
import { priced } from '../prices.ts';
import type { Database } from '../storage/database.ts';

/** Enough to reach the dearer tier that some models have for long prompts. */
const SAMPLE_TOKENS = 1e6;

/** US dollars for one token. */
export interface Rates {
  input: number;
  output: number;
}

export interface Habits {
  calls: number;
  leastInput: number;
  usualOutput: number;
  /** What a token has cost on average; null if no call had a price. */
  rate: number | null;
}

export const habitsOf = (db: Database, { model }: ModelEndpoint): Habits =>
  db.get<Habits>(
    `SELECT count(*) AS calls, coalesce(min(input_tokens), 0) AS leastInput, coalesce(avg(output_tokens), 0) AS usualOutput,
       sum(cost) / sum(iif(cost IS NULL, 0, input_tokens + output_tokens)) AS rate
     FROM (SELECT * FROM usage WHERE model = ? ORDER BY id DESC LIMIT 200)`,
    model,
  ) as Habits;

async function listedRate(
  endpoint: ModelEndpoint,
  inputTokens: number,
  outputTokens: number,
): Promise<number | null> {
  const { provider, model } = endpoint;
  const usage = { inputTokens, outputTokens, cachedTokens: 0, cost: null, contextWindow: null };
  const cost = (await priced({ text: '', reasoning: '', calls: [], provider, model, usage }, [endpoint]))
    .usage?.cost;
  return typeof cost === 'number' ? cost / SAMPLE_TOKENS : null;
}

/** Null when neither the list nor the provider has ever given the model a price. */
export async function ratesOf(db: Database, endpoint: ModelEndpoint): Promise<Rates | null> {
  const input = await listedRate(endpoint, SAMPLE_TOKENS, 0);
  const output = await listedRate(endpoint, 0, SAMPLE_TOKENS);
  if (input !== null && output !== null) return { input, output };
  const { rate } = habitsOf(db, endpoint);
  return rate === null ? null : { input: rate, output: rate };
}
