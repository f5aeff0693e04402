// The models that a cap in money cannot hold, as no price is known for them.

import type { ModelEndpoint } from '#shared/model.ts';
import type { Host } from '../host.ts';
import { ratesOf } from './forecast.ts';

export function modelsOf({ profiles }: Host, profile: string): ModelEndpoint[] {
  try {
    return profiles.endpoints(profile);
  } catch {
    // An agent with no usable model spends nothing.
    return [];
  }
}

export async function unpriced(host: Host, profiles: string[]): Promise<string[]> {
  const models = profiles.flatMap((profile) => modelsOf(host, profile));
  const rates = await Promise.all(models.map((model) => ratesOf(host.db, model)));
  return [...new Set(models.filter((_, index) => !rates[index]).map(({ model }) => model))];
}
