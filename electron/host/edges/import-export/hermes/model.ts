// From one of Hermes' model blocks to one of Troupe's.
import { impliedKeyName } from '#host/agents/profiles/endpoints.ts';
import type { Secrets } from '#host/agents/secrets/env-file.ts';
import { providers, sameOrigin } from '#shared/providers.ts';
import { type ModelSettings, modelSettings } from '#shared/settings.ts';
import type { Leave } from '../left-out.ts';
import { WHY } from './reasons.ts';
import { isUnset, listOf, recordOf, type Row, textOf } from './snapshot.ts';

interface Known {
  /** Hermes' ids for it. */
  ids: string[];
  /** What comes before `_API_KEY` and `_BASE_URL` in Hermes' .env. */
  stems: string[];
}

/** By Troupe's name, in the order in which `auto` looks for a key. */
const KNOWN: Record<string, Known> = {
  openrouter: { ids: ['openrouter'], stems: ['OPENROUTER'] },
  openai: { ids: ['openai', 'openai-api'], stems: ['OPENAI'] },
  anthropic: { ids: ['anthropic'], stems: ['ANTHROPIC'] },
  gemini: { ids: ['gemini', 'google'], stems: ['GEMINI', 'GOOGLE'] },
  deepseek: { ids: ['deepseek'], stems: ['DEEPSEEK'] },
  glm: { ids: ['zai', 'glm'], stems: ['GLM', 'ZAI'] },
  kimi: { ids: ['kimi-coding', 'kimi'], stems: ['KIMI'] },
  qwen: { ids: ['alibaba', 'dashscope'], stems: ['DASHSCOPE'] },
  lmstudio: { ids: ['lmstudio'], stems: ['LM'] },
  custom: { ids: ['custom', 'ollama', 'vllm', 'llamacpp'], stems: ['OPENAI'] },
};

/** Providers that Troupe reaches as `custom`: the address, and the key where it is not named after the id. */
const HOSTED: Record<string, Row> = {
  xai: { base_url: 'https://api.x.ai/v1' },
  nvidia: { base_url: 'https://integrate.api.nvidia.com/v1' },
  huggingface: { base_url: 'https://router.huggingface.co/v1', key_env: 'HF_TOKEN' },
  minimax: { base_url: 'https://api.minimax.io/anthropic' },
  'minimax-cn': { base_url: 'https://api.minimaxi.com/anthropic' },
  'kimi-coding-cn': { base_url: 'https://api.moonshot.cn/v1', key_env: 'KIMI_CN_API_KEY' },
  arcee: { base_url: 'https://api.arcee.ai/api/v1', key_env: 'ARCEEAI_API_KEY' },
  gmi: { base_url: 'https://api.gmi-serving.com/v1' },
};

/** Other spellings of a block's keys. */
const ALIASES: Record<string, string[]> = {
  default: ['model', 'default_model', 'defaultModel'],
  base_url: ['api', 'url', 'baseUrl'],
  api_key: ['apiKey'],
  key_env: ['api_key_env', 'keyEnv', 'apiKeyEnv'],
  api_mode: ['transport', 'apiMode'],
  context_length: ['contextLength'],
};

/** Other spellings of their values. */
const MODES: Record<string, string> = { codex_responses: 'responses', openai_chat: 'chat_completions' };
const EFFORTS: Record<string, string> = { minimal: 'low', false: 'none' };

const optionIn = (block: Row, option: string): unknown =>
  [option, ...(ALIASES[option] ?? [])].map((it) => block[it]).find((it) => !isUnset(it));

const SIGNED_IN = /^(nous|openai-codex|copilot.*|.*-oauth)$/;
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

function providerId(block: Row, secrets: Secrets): string {
  const id = textOf(block.provider).toLowerCase();
  if (id && id !== 'auto') return id;
  const url = textOf(block.base_url);
  const fits = ([name, { stems }]: [string, Known]): boolean =>
    url ? sameOrigin(url, providers[name]?.baseUrl ?? '') : stems.some((stem) => secrets[`${stem}_API_KEY`]);
  return Object.entries(KNOWN).find(fits)?.[1].ids[0] ?? 'custom';
}

/** Null when it names no model, or one that Troupe cannot reach. `key` is where the block stands. */
export function translateModel(source: ModelSource, key: string, written: unknown): ModelSettings | null {
  const { config, secrets, leave } = source;
  const own = typeof written === 'string' ? { default: written } : recordOf(written);
  const id = providerId(own, secrets);
  const definition = definitionsIn(config).get(nameIn(id)) ?? {};
  const setting = (option: string): unknown => optionIn(own, option) ?? optionIn(definition, option);
  const field = (option: string): string => textOf(setting(option));
  const name = field('default');
  if (!name) return null;
  const [provider, { stems }] = Object.entries(KNOWN).find(([, { ids }]) => ids.includes(id)) ?? [
    'custom',
    { stems: [id.toUpperCase().replaceAll(/\W/g, '_')] },
  ];
  const variable = (suffix: string): string | undefined =>
    stems.map((stem) => stem + suffix).find((it) => secrets[it]);

  const url = field('base_url') || secrets[variable('_BASE_URL') ?? ''] || textOf(HOSTED[id]?.base_url);
  if (SIGNED_IN.test(id) || (provider === 'custom' && !url)) {
    leave(`${key} (${name}, ${id})`, WHY.provider);
    return null;
  }
  const named = field('api_mode') || (/\/anthropic\/?$/.test(url) ? 'anthropic_messages' : '');
  const mode = MODES[named] ?? named;
  // Hermes leaves the version in the path to Anthropic's library.
  const isMessages = (mode || providers[provider]?.apiMode) === 'anthropic_messages';
  const block: ModelSettings = {
    provider,
    default: provider === 'openrouter' ? name : name.replace(new RegExp(`^${provider}/`), ''),
    ...(url ? { base_url: isMessages ? url.replace(/(\/v1)?\/*$/, '/v1') : url } : {}),
  };
  const secret = field('key_env') || textOf(HOSTED[id]?.key_env) || variable('_API_KEY');
  if (field('api_key').startsWith('sk-ant-oat')) leave(`${key}.api_key`, WHY.oauth);
  else if (field('api_key')) block.api_key = field('api_key');
  else if (secret && secret !== impliedKeyName(block)) block.api_key = `\${${secret}}`;

  const effort =
    own.reasoning_effort ?? (key === 'model' ? recordOf(config.agent).reasoning_effort : undefined);
  const listed = recordOf(recordOf(definition.models)[name]);
  const options = [
    ['context_length', own.context_length ?? listed.context_length ?? setting('context_length')],
    ['max_tokens', setting('max_tokens')],
    ['reasoning_effort', EFFORTS[String(effort)] ?? effort],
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
