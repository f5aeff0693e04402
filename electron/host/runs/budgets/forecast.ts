// What a model call is likely to cost, from its price or else from the model's latest calls.
import type { RunsContext } from '#host/runs/context.ts';
import { historyOfModel, type ModelHistory } from '#host/state/usage/ledger.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { priced } from './prices.ts';

/** Enough to reach the dearer tier that some models have for long prompts. */
const SAMPLE_TOKENS = 1e6;

/** US dollars for one token. */
export interface Rates {
  input: number;
  output: number;
}

/** A run keeps its endpoints, so each is looked up once for the run. */
const known = new WeakMap<ModelEndpoint, Rates | null>();

/** Null when neither the settings nor the list give the model a price. */
export async function knownRates(endpoint: ModelEndpoint): Promise<Rates | null> {
  if (!known.has(endpoint)) {
    const costOf = async (inputTokens: number, outputTokens: number): Promise<number | null> =>
      (
        await priced(
          { inputTokens, outputTokens, cachedTokens: 0, cost: null, contextWindow: null },
          endpoint,
        )
      ).cost;
    const input = await costOf(SAMPLE_TOKENS, 0);
    const output = input === null ? null : await costOf(0, SAMPLE_TOKENS);
    known.set(
      endpoint,
      input === null || output === null
        ? null
        : { input: input / SAMPLE_TOKENS, output: output / SAMPLE_TOKENS },
    );
  }
  return known.get(endpoint) ?? null;
}

/** For a provider that says what it charged. */
export const pastRates = ({ rate }: ModelHistory): Rates | null =>
  rate === null ? null : { input: rate, output: rate };

function modelsOf({ profiles }: RunsContext, profile: string): ModelEndpoint[] {
  try {
    return profiles.settings(profile).runtime.name ? [] : profiles.endpoints(profile);
  } catch {
    // An agent with no usable model spends nothing.
    return [];
  }
}

export async function unpriced(host: RunsContext, profiles: string[]): Promise<string[]> {
  const models = profiles.flatMap((profile) => modelsOf(host, profile));
  const rates = await Promise.all(
    models.map(async (model) => (await knownRates(model)) ?? pastRates(historyOfModel(host.db, model))),
  );
  return [...new Set(models.filter((_, index) => !rates[index]).map(({ model }) => model))];
}
