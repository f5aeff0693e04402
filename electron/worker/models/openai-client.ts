import OpenAI from 'openai';
import { sdkOptions } from './transport.ts';
import type { Address } from './wire.ts';

/** A client builds an object for each of the API's many parts, so the last one is kept. */
let last: (Address & { client: OpenAI }) | undefined;

export function openaiClient({ baseUrl, apiKey }: Address): OpenAI {
  if (last?.baseUrl !== baseUrl || last.apiKey !== apiKey) {
    const options = sdkOptions({ baseUrl, apiKey }, (key) => ({ authorization: `Bearer ${key}` }));
    last = { baseUrl, apiKey, client: new OpenAI(options) };
  }
  return last.client;
}

export async function listOpenaiModels(endpoint: Address, signal: AbortSignal): Promise<string[]> {
  const { data } = await openaiClient(endpoint).models.list({ signal });
  // Gemini lists its models under a prefix that price lists and people leave out.
  return data.map(({ id }) => id.replace(/^models\//, ''));
}
