import { isSeq } from 'yaml';
import { editConfig } from '#host/agents/profiles/config.ts';
import { impliedKeyName, providerOf } from '#host/agents/profiles/endpoints.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { setSecret } from '#host/agents/profiles/secrets.ts';
import { placeholdersIn } from '#host/agents/secrets/placeholders.ts';
import { putValue } from '#host/base/files/yaml-file.ts';
import type { Connection } from '#shared/api/setup.ts';
import { keyNameOf, providers, sameOrigin } from '#shared/providers.ts';
import { Refusal } from '#shared/refusal.ts';
import { type ModelSettings, NO_KEY } from '#shared/settings.ts';
import { blockOf, keyOf } from './connection.ts';

/** Stores the key where `block` finds it and no block for another origin does, and returns its `api_key`. */
function storeKey(
  profiles: Profiles,
  profile: string,
  block: ModelSettings,
  key: string | null,
  others: ModelSettings[],
): string | undefined {
  const implied = impliedKeyName(block);
  if (key === null) return implied && !profiles.secrets(profile)[implied] ? undefined : NO_KEY;

  const hasOwnOrigin = Boolean(providers[block.provider ?? '']?.baseUrl);
  const inUse = others
    .filter((other) => !sameOrigin(other.base_url ?? '', block.base_url ?? ''))
    .flatMap((other) => [impliedKeyName(other), ...placeholdersIn(other)]);
  if (implied && (hasOwnOrigin || !inUse.includes(implied))) {
    setSecret(profiles, profile, implied, key);
    return undefined;
  }
  const name = keyNameOf(`host_${URL.parse(block.base_url ?? '')?.host}`);
  setSecret(profiles, profile, name, key);
  return `\${${name}}`;
}

const withoutSlash = (url: string | undefined): string | undefined => url?.replace(/\/+$/, '');

/** Sets the profile's model, or adds one to the end of its fallbacks. */
export function saveModel(
  profiles: Profiles,
  profile: string,
  connection: Connection,
  model: string,
  slot: 'main' | 'fallback',
): void {
  const block = blockOf(connection, model);
  const key = keyOf(profiles, connection);
  const { model: main, fallback_providers: fallbacks } = profiles.settings(profile);

  // The key is stored inside the edit, so that a broken config.yaml refuses both.
  editConfig(profiles, profile, (document) => {
    const others = slot === 'main' ? fallbacks : [main, ...fallbacks];
    const apiKey = storeKey(profiles, profile, block, key, others);
    if (slot === 'fallback') {
      const added = { ...block, api_key: apiKey ?? null };
      if (fallbacks.length > 0) putValue(document, ['fallback_providers', fallbacks.length], added);
      else putValue(document, ['fallback_providers'], [added]);
      return;
    }
    const sameServer =
      providerOf(main) === block.provider && withoutSlash(main.base_url) === withoutSlash(block.base_url);
    const changes = {
      ...block,
      base_url: block.base_url ?? null,
      api_key: apiKey ?? null,
      ...(!sameServer && { api_mode: null }),
      ...(!(sameServer && main.default === model) && { context_length: null, price: null }),
    };
    for (const [name, value] of Object.entries(changes)) putValue(document, ['model', name], value);
  });
}

export const goneFallback = (): Refusal =>
  new Refusal('That fallback model is no longer in the list.', '该备用模型已不在列表中。');

/** Moves a fallback's own node, with its comments and any literal key. With `to` null, removes it. */
export function moveFallback(profiles: Profiles, profile: string, from: number, to: number | null): void {
  editConfig(profiles, profile, (document) => {
    const list = document.get('fallback_providers');
    if (!isSeq(list) || from >= list.items.length) throw goneFallback();
    const moved = list.items.splice(from, 1);
    if (to !== null) list.items.splice(to, 0, ...moved);
  });
}
