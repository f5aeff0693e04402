// What a model call is likely to cost, from the price list and from the model's latest calls.
import type { Database } from '#host/base/storage/database.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { historyOfModel } from '#host/state/usage/ledger.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { priced } from './prices.ts';

/** Enough to reach the dearer tier that some models have for long prompts. */
const SAMPLE_TOKENS = 1e6;

/** US dollars for one token. */
export interface Rates {
  input: number;
  output: number;
}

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
  const { rate } = historyOfModel(db, endpoint);
  return rate === null ? null : { input: rate, output: rate };
}

export function modelsOf({ profiles }: RunsContext, profile: string): ModelEndpoint[] {
  try {
    return profiles.endpoints(profile);
  } catch {
    // An agent with no usable model spends nothing.
    return [];
  }
}

export async function unpriced(host: RunsContext, profiles: string[]): Promise<string[]> {
  const models = profiles.flatMap((profile) => modelsOf(host, profile));
  const rates = await Promise.all(models.map((model) => ratesOf(host.db, model)));
  return [...new Set(models.filter((_, index) => !rates[index]).map(({ model }) => model))];
}
