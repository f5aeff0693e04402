// From one of Hermes' model blocks to one of Troupe's.
import { impliedKeyName, sameOrigin } from '#host/agents/profiles/endpoints.ts';
import type { Secrets } from '#host/agents/secrets/env-file.ts';
import { providers } from '#shared/providers.ts';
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

const SIGNED_IN = /^(nous|openai-codex|copilot.*|.*-oauth)$/;
const AS_THEY_ARE = ['context_length', 'max_tokens', 'reasoning_effort'] as const;
const READ = new Set(['default', 'model', 'provider', 'base_url', 'api_key', 'api_mode', ...AS_THEY_ARE]);

export interface ModelSource {
  config: Row;
  secrets: Secrets;
  leave: Leave;
}

/** A provider that the person defined, under `providers` or `custom_providers`. */
function definitionOf(config: Row, id: string): Row {
  const name = id.replace(/^custom:/, '');
  const named = listOf(config.custom_providers)
    .map(recordOf)
    .find((it) => textOf(it.name).toLowerCase().replaceAll(' ', '-') === name);
  return named ?? recordOf(recordOf(config.providers)[name]);
}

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
  const name = textOf(own.default) || textOf(own.model);
  if (!name) return null;
  const id = providerId(own, secrets);
  const definition = definitionOf(config, id);
  const field = (option: string): string => textOf(own[option]) || textOf(definition[option]);
  const [provider, { stems }] = Object.entries(KNOWN).find(([, { ids }]) => ids.includes(id)) ?? [
    'custom',
    { stems: [id.toUpperCase().replaceAll(/\W/g, '_')] },
  ];
  const variable = (suffix: string): string | undefined =>
    stems.map((stem) => stem + suffix).find((it) => secrets[it]);

  const url = field('base_url') || secrets[variable('_BASE_URL') ?? ''];
  if (SIGNED_IN.test(id) || (provider === 'custom' && !url)) {
    leave(`${key} (${name}, ${id})`, WHY.provider);
    return null;
  }
  const mode = field('api_mode').replace('codex_responses', 'responses');
  // Hermes leaves the version in the path to Anthropic's library.
  const isMessages = (mode || providers[provider]?.apiMode) === 'anthropic_messages';
  const block: ModelSettings = {
    provider,
    default: provider === 'openrouter' ? name : name.replace(new RegExp(`^${provider}/`), ''),
    ...(url ? { base_url: isMessages ? url.replace(/(\/v1)?\/*$/, '/v1') : url } : {}),
  };
  const secret = field('key_env') || variable('_API_KEY');
  if (field('api_key').startsWith('sk-ant-oat')) leave(`${key}.api_key`, WHY.oauth);
  else if (field('api_key')) block.api_key = field('api_key');
  else if (secret && secret !== impliedKeyName(block)) block.api_key = `\${${secret}}`;

  const options = [...AS_THEY_ARE.map((it) => [it, own[it]] as const), ['api_mode', mode] as const];
  for (const [option, value] of options.filter(([, it]) => !isUnset(it))) {
    if (modelSettings.shape[option].safeParse(value).success) Object.assign(block, { [option]: value });
    else leave(`${key}.${option}`, WHY.value);
  }
  const unread = Object.keys(own).filter((option) => !READ.has(option) && option !== 'key_env');
  for (const option of unread) if (!isUnset(own[option])) leave(`${key}.${option}`, WHY.setting);
  return block;
}
