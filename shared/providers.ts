import type { ApiMode } from './model.ts';

export interface Provider {
  label: string;
  /** Null when the person has to give one. */
  baseUrl: string | null;
  needsKey: boolean;
  /** Chat Completions when left out. */
  apiMode?: ApiMode;
  /** A server that people run themselves. It serves well-known models at neither their maker's price nor their full window. */
  isLocal?: true;
}

export const providers: Record<string, Provider> = {
  openai: { label: 'OpenAI', baseUrl: 'https://api.openai.com/v1', needsKey: true, apiMode: 'responses' },
  anthropic: {
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    needsKey: true,
    apiMode: 'anthropic_messages',
  },
  openrouter: { label: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', needsKey: true },
  gemini: {
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    needsKey: true,
  },
  deepseek: { label: 'DeepSeek', baseUrl: 'https://api.deepseek.com', needsKey: true },
  kimi: { label: 'Kimi', baseUrl: 'https://api.moonshot.ai/v1', needsKey: true },
  qwen: { label: 'Qwen', baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', needsKey: true },
  glm: { label: 'GLM', baseUrl: 'https://api.z.ai/api/paas/v4', needsKey: true },
  ollama: { label: 'Ollama', baseUrl: 'http://127.0.0.1:11434/v1', needsKey: false, isLocal: true },
  lmstudio: { label: 'LM Studio', baseUrl: 'http://127.0.0.1:1234/v1', needsKey: false, isLocal: true },
  llamacpp: { label: 'llama.cpp', baseUrl: 'http://127.0.0.1:8080/v1', needsKey: false, isLocal: true },
  custom: { label: 'Custom', baseUrl: null, needsKey: false },
};

/** The secret that holds a provider's key, when `model.api_key` names no other. */
export const keyNameOf = (provider: string): string =>
  `${provider.toUpperCase().replaceAll(/[^A-Z0-9]/g, '_')}_API_KEY`;

/** A key belongs to an origin, whatever path follows it. */
export const sameOrigin = (one: string, other: string): boolean =>
  URL.canParse(one) && URL.parse(one)?.origin === URL.parse(other)?.origin;
