import OpenAI from 'openai';
import { sdkOptions } from './transport.ts';
import type { Address } from './wire.ts';

export const openaiClient = (endpoint: Address): OpenAI =>
  new OpenAI(sdkOptions(endpoint, (key) => ({ authorization: `Bearer ${key}` })));

export async function listOpenaiModels(endpoint: Address, signal: AbortSignal): Promise<string[]> {
  const { data } = await openaiClient(endpoint).models.list({ signal });
  // Gemini lists its models under a prefix that price lists and people leave out.
  return data.map(({ id }) => id.replace(/^models\//, ''));
}
