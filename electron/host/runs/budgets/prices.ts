// Prices and context windows, from a list that ships with the app. It is a megabyte, so no worker loads it.
import type { ModelEndpoint } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';

/** These serve models under well-known names, at neither their maker's price nor their full window. */
const LOCAL_PROVIDERS = ['ollama', 'lmstudio'];

/** Fills in the cost and the window where the provider and the settings left them unknown. */
export async function priced(reply: Reply, endpoints: ModelEndpoint[]): Promise<Reply> {
  const { usage, provider, model } = reply;
  if (!usage || LOCAL_PROVIDERS.includes(provider)) return reply;
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const url = endpoints.find(
    (endpoint) => endpoint.provider === provider && endpoint.model === model,
  )?.baseUrl;
  // Behind a gateway that the list does not know, the model's maker sets the price.
  const seller = url ? findProvider({ providerApiUrl: url }) : undefined;
  // The list refuses counts that do not add up, which some servers send.
  const cached = Math.min(usage.cachedTokens, usage.inputTokens);
  const tokens = {
    input_tokens: usage.inputTokens,
    cache_read_tokens: cached,
    cache_write_tokens: Math.min(usage.cacheWriteTokens ?? 0, usage.inputTokens - cached),
    output_tokens: usage.outputTokens,
  };
  const listed = calcPrice(tokens, model, { providerId: seller?.id });
  const price = listed && Object.keys(listed.model_price).length > 0 ? listed.total_price : null;
  return {
    ...reply,
    usage: {
      ...usage,
      cost: usage.cost ?? price,
      contextWindow: usage.contextWindow ?? listed?.model.context_window ?? null,
    },
  };
}
