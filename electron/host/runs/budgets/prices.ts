// Prices and context windows, from a list that ships with the app. It is a megabyte, so no worker loads it.
import type { ModelEndpoint, Usage } from '#shared/model.ts';
import { providers } from '#shared/providers.ts';

const MILLION = 1e6;

/** What providers that charge for writing to their cache ask, as a multiple of the input's price. */
const CACHE_WRITE_FACTOR = 1.25;

interface Tokens {
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  output_tokens: number;
}

/** Dollars for the input and for the output; null where the list has no price. */
interface Listed {
  input: number | null;
  output: number | null;
  window: number | null;
}

type Model = Pick<ModelEndpoint, 'provider' | 'model' | 'price'> & { baseUrl?: string };

export const loadPriceList = (): Promise<typeof import('@pydantic/genai-prices')> =>
  import('@pydantic/genai-prices');

async function lookUp({ provider, model, baseUrl }: Model, tokens: Tokens): Promise<Listed> {
  if (providers[provider]?.isLocal) return { input: null, output: null, window: null };
  const { calcPrice, findProvider } = await loadPriceList();
  // Behind a gateway that the list does not know, the model's maker sets the price.
  const seller = baseUrl ? findProvider({ providerApiUrl: baseUrl }) : undefined;
  const listed = calcPrice({ ...tokens }, model, { providerId: seller?.id });
  const hasPrice = listed && Object.keys(listed.model_price).length > 0;
  return {
    // With any fee for the request itself.
    input: hasPrice ? listed.total_price - listed.output_price : null,
    output: hasPrice ? listed.output_price : null,
    window: listed?.model.context_window ?? null,
  };
}

/** Fills in the cost and the window where the provider left them unknown. A price that was entered wins over the list's. */
export async function priced(usage: Usage, model: Model): Promise<Usage> {
  const { input, output, cached: cachedPrice = input } = model.price ?? {};
  // The list refuses counts that do not add up, which some servers send.
  const cached = Math.min(usage.cachedTokens, usage.inputTokens);
  const written = Math.min(usage.cacheWriteTokens ?? 0, usage.inputTokens - cached);
  const fresh = usage.inputTokens - cached - written;
  const cachedAtList = cachedPrice === undefined ? cached : 0;
  const listed = await lookUp(model, {
    input_tokens: fresh + written + cachedAtList,
    cache_read_tokens: cachedAtList,
    cache_write_tokens: written,
    output_tokens: usage.outputTokens,
  });
  const inputCost =
    input === undefined ? listed.input : ((fresh + written * CACHE_WRITE_FACTOR) * input) / MILLION;
  const outputCost = output === undefined ? listed.output : (usage.outputTokens * output) / MILLION;
  const cachedCost = (cached * (cachedPrice ?? 0)) / MILLION;
  const cost = inputCost === null || outputCost === null ? null : inputCost + cachedCost + outputCost;
  return { ...usage, cost: usage.cost ?? cost, contextWindow: usage.contextWindow ?? listed.window };
}
