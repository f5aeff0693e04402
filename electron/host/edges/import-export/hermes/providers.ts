// Hermes' providers: which of Troupe's each one is, where it is reached, and which variables hold its key.
import type { Secrets } from '#host/agents/secrets/env-file.ts';

export interface HermesProvider {
  /** Hermes' id for it, and then its aliases. */
  ids: string[];
  /** Troupe's name. `custom` if it has none. */
  name?: string;
  url?: string;
  /** What comes before `_API_KEY` and `_BASE_URL` in Hermes' .env, where that is not the id. */
  stems?: string[];
}

/** In the order in which `auto` looks for a key. */
export const PROVIDERS: HermesProvider[] = [
  { ids: ['openrouter'], name: 'openrouter' },
  { ids: ['openai', 'openai-api'], name: 'openai' },
  { ids: ['anthropic', 'claude', 'claude-code'], name: 'anthropic' },
  { ids: ['gemini', 'google'], name: 'gemini', stems: ['GEMINI', 'GOOGLE'] },
  { ids: ['deepseek', 'deep-seek'], name: 'deepseek' },
  { ids: ['zai', 'glm', 'z-ai', 'z.ai', 'zhipu'], name: 'glm', stems: ['GLM', 'ZAI', 'Z_AI'] },
  {
    ids: ['kimi-coding', 'kimi', 'kimi-for-coding', 'moonshot'],
    name: 'kimi',
    stems: ['KIMI', 'KIMI_CODING'],
  },
  { ids: ['alibaba', 'dashscope', 'aliyun', 'qwen', 'alibaba-cloud'], name: 'qwen', stems: ['DASHSCOPE'] },
  { ids: ['lmstudio', 'lm-studio', 'lm_studio'], name: 'lmstudio', stems: ['LM'] },
  { ids: ['custom', 'local', 'ollama', 'vllm', 'llamacpp', 'llama.cpp', 'llama-cpp'], stems: ['OPENAI'] },
  { ids: ['actual'], url: 'https://api.actual.inc/v1' },
  { ids: ['ai-gateway', 'vercel'], url: 'https://ai-gateway.vercel.sh/v1' },
  {
    ids: ['alibaba-cn'],
    url: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    stems: ['DASHSCOPE_CN', 'DASHSCOPE'],
  },
  {
    ids: ['alibaba-coding-plan', 'alibaba-coding'],
    url: 'https://coding-intl.dashscope.aliyuncs.com/v1',
    stems: ['ALIBABA_CODING_PLAN', 'DASHSCOPE'],
  },
  { ids: ['arcee'], url: 'https://api.arcee.ai/api/v1', stems: ['ARCEE', 'ARCEEAI'] },
  { ids: ['deepinfra'], url: 'https://api.deepinfra.com/v1/openai' },
  { ids: ['fireworks'], url: 'https://api.fireworks.ai/inference/v1' },
  { ids: ['gmi'], url: 'https://api.gmi-serving.com/v1' },
  { ids: ['huggingface', 'hf'], url: 'https://router.huggingface.co/v1', stems: ['HF'] },
  { ids: ['kilocode', 'kilo'], url: 'https://api.kilo.ai/api/gateway' },
  { ids: ['kimi-coding-cn'], url: 'https://api.moonshot.cn/v1', stems: ['KIMI_CN'] },
  { ids: ['minimax'], url: 'https://api.minimax.io/anthropic' },
  { ids: ['minimax-cn', 'minimax-china'], url: 'https://api.minimaxi.com/anthropic' },
  {
    ids: ['nebius-token-factory', 'nebius'],
    url: 'https://api.tokenfactory.nebius.com/v1',
    stems: ['NEBIUS', 'NEBIUS_TOKEN_FACTORY'],
  },
  { ids: ['nous-api'], url: 'https://inference-api.nousresearch.com/v1', stems: ['NOUS'] },
  { ids: ['novita'], url: 'https://api.novita.ai/openai/v1' },
  { ids: ['nvidia', 'nim'], url: 'https://integrate.api.nvidia.com/v1' },
  { ids: ['ollama-cloud'], url: 'https://ollama.com/v1', stems: ['OLLAMA'] },
  { ids: ['opencode-go'], url: 'https://opencode.ai/zen/go/v1' },
  { ids: ['opencode-zen', 'opencode'], url: 'https://opencode.ai/zen/v1' },
  { ids: ['router'], url: 'https://api.router.com/v1', stems: ['RAMP_ROUTER', 'ROUTER'] },
  { ids: ['stepfun'], url: 'https://api.stepfun.ai/step_plan/v1' },
  { ids: ['tencent-tokenhub', 'tencent'], url: 'https://tokenhub.tencentmaas.com/v1', stems: ['TOKENHUB'] },
  {
    ids: ['tencent-tokenplan'],
    url: 'https://api.lkeap.cloud.tencent.com/plan/anthropic',
    stems: ['TOKENPLAN'],
  },
  { ids: ['upstage'], url: 'https://api.upstage.ai/v1' },
  { ids: ['xai', 'x-ai', 'grok'], url: 'https://api.x.ai/v1' },
  { ids: ['xiaomi', 'mimo'], url: 'https://api.xiaomimimo.com/v1' },
];

/** Reached by a sign-in or a cloud account's own library, whatever address the settings give. */
export const KEYLESS =
  /^(nous|openai-(codex|chatgpt)|chatgpt.*|(github-)?copilot.*|.*-oauth|bedrock|vertex|moa)$/;

export const providerNamed = (id: string): HermesProvider =>
  PROVIDERS.find(({ ids }) => ids.includes(id)) ?? { ids: [id] };

const stemsOf = ({ ids: [id = ''], stems }: HermesProvider): string[] =>
  stems ?? [id.toUpperCase().replaceAll(/\W/g, '_')];

export const keyVariable = (provider: HermesProvider, secrets: Secrets): string | undefined =>
  stemsOf(provider)
    .map((stem) => (stem === 'HF' ? 'HF_TOKEN' : `${stem}_API_KEY`))
    .find((it) => secrets[it]);

/** The address that Hermes uses when its settings give none. Empty for that of one of Troupe's own providers. */
export function usualAddress(provider: HermesProvider, secrets: Secrets): string {
  // Hermes knows a key of the Kimi Code plan by its prefix.
  const isKimiCode = secrets[keyVariable(provider, secrets) ?? '']?.startsWith('sk-kimi-');
  return secrets[`${stemsOf(provider)[0]}_BASE_URL`] || (isKimiCode ? KIMI_CODE : (provider.url ?? ''));
}

const KIMI_CODE = 'https://api.kimi.com/coding';

/** Whether Hermes speaks Anthropic's format to this address without being told to. */
export const speaksMessages = (url: string): boolean =>
  /\/anthropic\/?$/.test(url) || url.startsWith(KIMI_CODE);
