// One call to one endpoint, watched by two timers.
import type { ApiMode } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';
import { requestTokens } from './estimate.ts';
import type { ModelRequest, ReplyOptions } from './model.ts';
import type { TunedEndpoint } from './quirks.ts';
import { type Wire, WireFault } from './wire.ts';

/** Seconds. Reasoning models think, and local ones read the prompt, for minutes before the first token. */
const FIRST_TOKEN_TIMEOUT = 600;
const IDLE_TIMEOUT = 300;

const OLLAMA_LEAST_WINDOW = 2000;

/** A worker loads only the SDK that it uses. */
export const loadWire: Record<ApiMode, () => Promise<Wire>> = {
  chat_completions: async () => (await import('./chat/index.ts')).chatWire,
  responses: async () => (await import('./responses/index.ts')).responsesWire,
  anthropic_messages: async () => (await import('./messages/index.ts')).messagesWire,
};

/** Ollama drops what does not fit and says nothing. Only its count of the input gives that away. */
function refuseTruncated(inputTokens: number, request: ModelRequest): void {
  if (inputTokens >= OLLAMA_LEAST_WINDOW && inputTokens < requestTokens(request) * 0.6) {
    throw new WireFault('truncated', String(inputTokens));
  }
}

export async function attempt(
  endpoint: TunedEndpoint,
  request: ModelRequest,
  options: ReplyOptions,
): Promise<Reply> {
  const wire = await loadWire[endpoint.apiMode]();
  const stall = new AbortController();
  const signal = AbortSignal.any([options.signal, stall.signal]);
  const watch = (seconds: number): NodeJS.Timeout =>
    setTimeout(() => stall.abort(new WireFault('stalled', String(seconds))), seconds * 1000);

  // Only the model's output resets the timer: a proxy's keep-alive lines would hide a stall.
  let timer = watch(endpoint.firstTokenTimeout ?? FIRST_TOKEN_TIMEOUT);
  try {
    const reply = await wire.reply(endpoint, request, {
      signal,
      heard(kind, delta) {
        clearTimeout(timer);
        timer = watch(endpoint.idleTimeout ?? IDLE_TIMEOUT);
        if (kind !== 'silent' && delta) options.onProgress({ kind, delta });
      },
    });
    signal.throwIfAborted();
    const usage = reply.usage && { ...reply.usage, contextWindow: endpoint.contextLength };
    if (usage && endpoint.provider === 'ollama') refuseTruncated(usage.inputTokens, request);
    return { ...reply, usage, provider: endpoint.provider, model: endpoint.model };
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
