// From a connection, as a form holds it, to a model block and its key.
import { baseUrlOf, endpointOf, impliedKeyName, providerOf } from '#host/agents/profiles/endpoints.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Connection } from '#shared/api/setup.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { keyNameOf, providers, sameOrigin } from '#shared/providers.ts';
import { Refusal } from '#shared/refusal.ts';
import { type ModelSettings, NO_KEY } from '#shared/settings.ts';

/** With no key, and with an address only where it is not the provider's own. */
export function blockOf({ provider, baseUrl }: Connection, model: string): ModelSettings {
  const url = baseUrlOf(provider, baseUrl);
  return { provider, default: model, ...(url !== providers[provider]?.baseUrl && { base_url: url }) };
}

/** A stored key is used again only for the origin that it was stored for. */
function storedKey(profiles: Profiles, profile: string, connection: Connection): string | undefined {
  const url = baseUrlOf(connection.provider, connection.baseUrl);
  const { model, fallback_providers: fallbacks } = profiles.settings(profile);
  const secrets = profiles.secrets(profile);
  const own = providers[connection.provider]?.baseUrl;
  const blocks: ModelSettings[] = [model, ...fallbacks, ...(own ? [{ provider: connection.provider }] : [])];
  const block = blocks.find((other) => {
    const address = profiles.expand(profile, other.base_url) || providers[providerOf(other) ?? '']?.baseUrl;
    return address && sameOrigin(address, url);
  });
  if (!block) return undefined;
  if (block.api_key === NO_KEY) return '';
  // A server that was reached with no key is reached with none again.
  return profiles.expand(profile, block.api_key) || (secrets[impliedKeyName(block) ?? ''] ?? '');
}

function givenKey(profiles: Profiles, connection: Connection): string | undefined {
  const { key } = connection;
  switch (key.from) {
    case 'typed':
      return key.value;
    case 'none':
      return '';
    case 'profile':
      return storedKey(profiles, key.profile, connection);
    case 'environment':
      return process.env[impliedKeyName(blockOf(connection, '')) ?? ''];
  }
}

/** Null for a server that needs none. */
export function keyOf(profiles: Profiles, connection: Connection): string | null {
  const { provider } = connection;
  const key = givenKey(profiles, connection)?.trim();
  if (key === undefined) {
    throw new Refusal(
      'No saved key belongs to this address, and a key is never sent to another. Paste the key for this one.',
      '没有属于这个地址的已存密钥，而密钥不会发往别的地址。请粘贴该地址的密钥。',
    );
  }
  if (!key && providers[provider]?.needsKey && impliedKeyName(blockOf(connection, ''))) {
    throw new Refusal(
      `${providers[provider].label} needs a key (${keyNameOf(provider)}). Paste one.`,
      `${providers[provider].label} 需要密钥（${keyNameOf(provider)}），请粘贴一个。`,
    );
  }
  if (/[^ -~]/.test(key)) {
    throw new Refusal(
      'The key holds a line break or a character that no key has. Copy it again.',
      '密钥中含有换行或不应出现的字符，请重新复制。',
    );
  }
  return key || null;
}

export function connectionEndpoint(profiles: Profiles, connection: Connection, model: string): ModelEndpoint {
  const apiKey = keyOf(profiles, connection);
  return { ...endpointOf('this agent', { ...blockOf(connection, model), api_key: NO_KEY }, {}), apiKey };
}
