import OpenAI from 'openai';
import type { ModelEndpoint } from '#shared/model.ts';
import { sdkOptions } from './transport.ts';

export const openaiClient = (endpoint: ModelEndpoint): OpenAI =>
  new OpenAI(sdkOptions(endpoint, (key) => ({ authorization: `Bearer ${key}` })));

export async function listOpenaiModels(endpoint: ModelEndpoint, signal: AbortSignal): Promise<string[]> {
  const { data } = await openaiClient(endpoint).models.list({ signal });
  // Gemini lists its models under a prefix that price lists and people leave out.
  return data.map(({ id }) => id.replace(/^models\//, ''));
}
