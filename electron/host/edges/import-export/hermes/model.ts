// From one of Hermes' model blocks to one of Troupe's.
import { impliedKeyName } from '#host/agents/profiles/endpoints.ts';
import type { Secrets } from '#host/agents/secrets/env-file.ts';
import { providers, sameOrigin } from '#shared/providers.ts';
import { type ModelSettings, modelSettings } from '#shared/settings.ts';
import type { Leave } from '../left-out.ts';
import { KEYLESS, keyVariable, providerNamed, PROVIDERS, speaksMessages, usualAddress } from './providers.ts';
import { WHY } from './reasons.ts';
import { isUnset, listOf, recordOf, type Row, textOf } from './snapshot.ts';

/** Other spellings of a block's keys. */
const ALIASES: Record<string, string[]> = {
  default: ['model', 'default_model', 'defaultModel'],
  base_url: ['api', 'url', 'baseUrl'],
  api_key: ['apiKey'],
  key_env: ['api_key_env', 'keyEnv', 'apiKeyEnv'],
  api_mode: ['transport', 'apiMode'],
  context_length: ['contextLength', 'context_window'],
  first_token_timeout: ['stale_timeout_seconds', 'timeout_seconds', 'request_timeout_seconds'],
};

/** Other spellings of their values. */
const MODES: Record<string, string> = { codex_responses: 'responses', openai_chat: 'chat_completions' };
const EFFORTS: Record<string, string> = { minimal: 'low', ultra: 'max', false: 'none' };

const optionIn = (block: Row, option: string): unknown =>
  [option, ...(ALIASES[option] ?? [])].map((it) => block[it]).find((it) => !isUnset(it));

const READ = new Set([
  'provider',
  'name',
  'models',
  'max_tokens',
  'reasoning_effort',
  ...Object.entries(ALIASES).flat(2),
]);

export interface ModelSource {
  config: Row;
  secrets: Secrets;
  leave: Leave;
}

const nameIn = (id: unknown): string =>
  textOf(id)
    .toLowerCase()
    .replace(/^custom:/, '')
    .replaceAll(' ', '-');

/** The providers that the person defined, under `providers` or `custom_providers`. */
const definitionsIn = (config: Row): Map<string, Row> =>
  new Map([
    ...Object.entries(recordOf(config.providers)).map(([id, it]) => [nameIn(id), recordOf(it)] as const),
    ...listOf(config.custom_providers)
      .map(recordOf)
      .map((it) => [nameIn(it.name), it] as const),
  ]);

export const unusedProviders = (config: Row, blocks: unknown[]): string[] =>
  [...definitionsIn(config).keys()].filter(
    (name) => !blocks.some((it) => nameIn(recordOf(it).provider) === name),
  );

/** Hermes' installer writes this address, where it stays when another provider is chosen. */
const isSeeded = (url: string): boolean => sameOrigin(url, providers.openrouter?.baseUrl ?? '');

function providerId(block: Row, secrets: Secrets): string {
  const id = textOf(block.provider).toLowerCase();
  if (id && id !== 'auto') return id;
  const url = textOf(block.base_url);
  const keyed = PROVIDERS.find((it) => keyVariable(it, secrets));
  // To Hermes, OPENAI_API_KEY beside OpenRouter's address is OpenRouter's key.
  const byKey = !url || (isSeeded(url) && keyed && keyed.name !== 'openai');
  const found = byKey
    ? keyed
    : PROVIDERS.find(({ name = '' }) => sameOrigin(url, providers[name]?.baseUrl ?? ''));
  return found?.ids[0] ?? 'custom';
}

/** Hermes adds the rest of the path itself for Anthropic's format, and speaks Gemini's own, which Troupe does not. */
function addressOf(url: string, isMessages: boolean): string {
  if (isMessages) return url.replace(/(\/v1)?\/*$/, '/v1');
  return url.replace(/(?<=generativelanguage\.googleapis\.com\/v1beta)\/*$/, '/openai');
}

/** Hermes takes OpenRouter's spelling of a model's name for its maker's API too. */
function modelName(provider: string, id: string, name: string): string {
  if (provider === 'openrouter') return name;
  const makers = provider === 'custom' ? [provider] : providerNamed(id).ids;
  const [maker = '', ...rest] = name.split('/');
  const bare = rest.length > 0 && makers.includes(maker) ? rest.join('/') : name;
  return provider === 'anthropic' && bare.startsWith('claude-') ? bare.replaceAll('.', '-') : bare;
}

function effortOf(config: Row, key: string, own: Row, name: string): unknown {
  const { reasoning_effort: usual, reasoning_overrides: overrides } = recordOf(config.agent);
  const plain = (model: string): string => model.replace(/.*\//, '').replaceAll('.', '-');
  const [, override] = Object.entries(recordOf(overrides)).find(([it]) => plain(it) === plain(name)) ?? [];
  const written = own.reasoning_effort ?? override ?? (key === 'model' ? usual : undefined);
  const { enabled, effort = written } = recordOf(written);
  return enabled === false ? 'none' : (EFFORTS[String(effort)] ?? effort);
}

/** Null when it names no model, or one that Troupe cannot reach. `key` is where the block stands. */
export function translateModel(source: ModelSource, key: string, written: unknown): ModelSettings | null {
  const { config, secrets, leave } = source;
  const own = typeof written === 'string' ? { default: written } : recordOf(written);
  const id = providerId(own, secrets);
  const definition = definitionsIn(config).get(nameIn(id)) ?? {};
  const name = textOf(optionIn(own, 'default') ?? optionIn(definition, 'default'));
  if (!name) return null;
  const listed = [definition.models, recordOf(config.model_overrides)[id]].map((it) => recordOf(it)[name]);
  const setting = (option: string): unknown =>
    [own, ...listed, definition].map((it) => optionIn(recordOf(it), option)).find((it) => !isUnset(it));
  const field = (option: string): string => textOf(setting(option));
  const known = providerNamed(id);
  const provider = known.name ?? 'custom';

  const isStale = isSeeded(textOf(own.base_url)) && !['openrouter', 'custom'].includes(id);
  const given = isStale ? textOf(optionIn(definition, 'base_url')) : field('base_url');
  const url = given || usualAddress(known, secrets);
  if (KEYLESS.test(id) || (provider === 'custom' && !url)) {
    leave(`${key} (${name}, ${id})`, WHY.provider);
    return null;
  }
  const named = field('api_mode') || (speaksMessages(url) ? 'anthropic_messages' : '');
  const mode = MODES[named] ?? named;
  const isMessages = (mode || providers[provider]?.apiMode) === 'anthropic_messages';
  const block: ModelSettings = {
    provider,
    default: modelName(provider, id, name),
    ...(url ? { base_url: addressOf(url, isMessages) } : {}),
  };
  const secret = field('key_env') || keyVariable(known, secrets);
  if (field('api_key').startsWith('sk-ant-oat')) leave(`${key}.api_key`, WHY.oauth);
  else if (field('api_key')) block.api_key = field('api_key');
  else if (secret && secret !== impliedKeyName(block)) block.api_key = `\${${secret}}`;

  const options = [
    ['context_length', setting('context_length')],
    ['max_tokens', setting('max_tokens')],
    ['first_token_timeout', setting('first_token_timeout')],
    ['reasoning_effort', effortOf(config, key, own, name)],
    ['api_mode', mode],
  ] as const;
  for (const [option, value] of options.filter(([, it]) => !isUnset(it))) {
    if (modelSettings.shape[option].safeParse(value).success) Object.assign(block, { [option]: value });
    else leave(`${key}.${option}`, WHY.value);
  }
  for (const [option, value] of Object.entries({ ...definition, ...own }))
    if (!READ.has(option) && !isUnset(value)) leave(`${key}.${option}`, WHY.setting);
  return block;
}
