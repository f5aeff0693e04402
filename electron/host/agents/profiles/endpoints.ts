// From a `model` block to the address and key that a worker calls.
import type { Secrets } from '#host/agents/secrets/env-file.ts';
import { expandPlaceholders } from '#host/agents/secrets/placeholders.ts';
import { nearest } from '#host/base/utils/nearest.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { keyNameOf, type Provider, providers, sameOrigin } from '#shared/providers.ts';
import { Refusal } from '#shared/refusal.ts';
import { type ModelSettings, NO_KEY, type Settings } from '#shared/settings.ts';

export const providerOf = (block: ModelSettings): string | null =>
  block.provider?.toLowerCase() || (block.base_url ? 'custom' : null);

const presetOf = (provider: string): Provider | undefined =>
  Object.hasOwn(providers, provider) ? providers[provider] : undefined;

/** The secret that a block uses without naming it. A provider's own key goes to that provider's origin only. */
export function impliedKeyName(block: ModelSettings): string | null {
  const provider = providerOf(block);
  if (!provider || block.api_key) return null;
  const own = presetOf(provider)?.baseUrl;
  return own && block.base_url && !sameOrigin(own, block.base_url) ? null : keyNameOf(provider);
}

export function baseUrlOf(provider: string, given: string | undefined): string {
  const url = given?.trim() || presetOf(provider)?.baseUrl;
  if (url && /^https?:$/.test(URL.parse(url)?.protocol ?? '')) return url;
  if (url) {
    throw new Refusal(
      "The model's address must start with http:// or https://, as in http://127.0.0.1:8000/v1.",
      '模型地址必须以 http:// 或 https:// 开头，例如 http://127.0.0.1:8000/v1。',
    );
  }
  if (presetOf(provider)) {
    throw new Refusal(
      `The provider ${provider} needs an address. Give one in the agent's settings, or set model.base_url.`,
      `服务商 ${provider} 需要一个地址。请在智能体设置中填写，或设置 model.base_url。`,
    );
  }
  const known = Object.keys(providers);
  const guess = nearest(provider, known);
  throw new Refusal(
    `There is no provider "${provider}".${guess ? ` Did you mean "${guess}"?` : ''} Use one of ${known.join(', ')}, or set model.base_url.`,
    `没有名为“${provider}”的服务商。${guess ? `是不是“${guess}”？` : ''}请使用 ${known.join('、')} 之一，或设置 model.base_url。`,
  );
}

function missingKey(profile: string, provider: string, implied: string | null): Refusal {
  const name = keyNameOf(provider);
  if (implied) {
    return new Refusal(
      `${profile} has no key for ${provider}. Add it in the agent's settings, or with: troupe -p ${profile} secret set ${name}`,
      `${profile} 没有 ${provider} 的密钥。请在智能体设置中添加，或运行：troupe -p ${profile} secret set ${name}`,
    );
  }
  return new Refusal(
    `${name} is sent only to ${provider}'s own address, and ${profile} uses another. To send it there, run: troupe -p ${profile} config set model.api_key '\${${name}}'. For a server that needs no key, set model.provider to custom.`,
    `${name} 只会发往 ${provider} 自己的地址，而 ${profile} 使用了别的地址。如确需发送，请运行：troupe -p ${profile} config set model.api_key '\${${name}}'。若服务器无需密钥，请把 model.provider 设为 custom。`,
  );
}

export function endpointOf(profile: string, written: ModelSettings, secrets: Secrets): ModelEndpoint {
  const block = expandPlaceholders(profile, secrets, written);
  const provider = providerOf(block);
  if (!provider || !block.default) {
    const set = `troupe -p ${profile} config set`;
    const commands = provider
      ? `${set} model.default MODEL`
      : `${set} model.provider NAME, then model.default MODEL`;
    throw new Refusal(
      `${profile} has no model yet. Connect one in the app, or run: ${commands}`,
      `${profile} 还没有模型。请在智能体设置中连接一个模型。`,
    );
  }
  const baseUrl = baseUrlOf(provider, block.base_url);
  const implied = impliedKeyName(block);
  const apiKey = (implied ? secrets[implied] : block.api_key)?.trim() || null;
  if (!apiKey && presetOf(provider)?.needsKey) throw missingKey(profile, provider, implied);
  return {
    provider,
    model: block.default,
    baseUrl,
    apiKey: apiKey === NO_KEY ? null : apiKey,
    apiMode: block.api_mode ?? presetOf(provider)?.apiMode ?? 'chat_completions',
    contextLength: block.context_length ?? null,
    maxTokens: block.max_tokens,
    price: block.price,
    reasoningEffort: block.reasoning_effort,
    firstTokenTimeout: block.first_token_timeout,
    idleTimeout: block.idle_timeout,
  };
}

/** The profile's model, or another of the same provider, and then its fallbacks. */
export function endpointsOf(
  profile: string,
  { model, fallback_providers: fallbacks }: Settings,
  secrets: Secrets,
  override?: string | null,
): ModelEndpoint[] {
  const chosen =
    override && override !== model.default
      ? { ...model, default: override, context_length: undefined, price: undefined }
      : model;
  const first = endpointOf(profile, chosen, secrets);
  const rest = fallbacks.map((block) => {
    // CUSTOM_API_KEY has no origin of its own: it belongs to that of the first model to use it.
    const key = impliedKeyName(block);
    const owner = [model, ...fallbacks].find((other) => impliedKeyName(other) === key);
    const [own, owners] = expandPlaceholders(profile, secrets, [block.base_url, owner?.base_url]);
    const taken = own && owners && !sameOrigin(own, owners);
    return endpointOf(profile, block, key && taken ? { ...secrets, [key]: '' } : secrets);
  });
  return [first, ...rest];
}
