import type { Phrase } from './refusal.ts';

export const API_MODES = ['chat_completions', 'responses', 'anthropic_messages'] as const;
export type ApiMode = (typeof API_MODES)[number];

export const REASONING_EFFORTS = ['none', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

/** US dollars for a million tokens, as the person entered them. */
export interface Price {
  input?: number;
  cached?: number;
  output?: number;
}

/** Everything that a worker needs to call one model. It holds a key, so it goes only over a worker's channel. */
export interface ModelEndpoint {
  provider: string;
  model: string;
  baseUrl: string;
  apiKey: string | null;
  apiMode: ApiMode;
  contextLength: number | null;
  maxTokens?: number;
  price?: Price;
  reasoningEffort?: (typeof REASONING_EFFORTS)[number];
  /** Seconds. */
  firstTokenTimeout?: number;
  idleTimeout?: number;
}

export interface Usage {
  /** All input, cached or not. */
  inputTokens: number;
  cachedTokens: number;
  /** Input written to the provider's cache, which some charge more for. */
  cacheWriteTokens?: number;
  outputTokens: number;
  /** In US dollars; null when the price is unknown. */
  cost: number | null;
  /** How many tokens the model can take; null when that is unknown. */
  contextWindow: number | null;
  /** Where the counts are those of many model calls: how many tokens the context held after the last. */
  contextTokens?: number;
}

export interface ModelFailure {
  kind: 'auth' | 'billing' | 'rate_limit' | 'outage' | 'unreachable' | 'overflow' | 'rejected';
  message: Phrase;
  retryAfterMs?: number;
  /** With a rate limit: it is a whole quota that is spent, which may take hours to renew. */
  spent?: true;
  /** With an overflow: the window that the server says it has. */
  contextWindow?: number;
}

/** What a model call reports while it runs. A retry voids the text and reasoning before it. */
export type ModelProgress =
  | { kind: 'text' | 'reasoning'; delta: string }
  | { kind: 'retry'; reason: Phrase; waitMs: number };
