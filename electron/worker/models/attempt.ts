// One call to one endpoint, watched by two timers.
import type { ModelEndpoint } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';
import type { ModelRequest, ReplyOptions } from './model.ts';
import { type Wire, WireFault } from './wire.ts';

/** Seconds. Reasoning models think, and local ones read the prompt, for minutes before the first token. */
const FIRST_TOKEN_TIMEOUT = 600;
const IDLE_TIMEOUT = 180;

export async function wireOf(_endpoint: ModelEndpoint): Promise<Wire> {
  return (await import('./chat/index.ts')).chatWire;
}

export async function attempt(
  endpoint: ModelEndpoint,
  request: ModelRequest,
  options: ReplyOptions,
): Promise<Reply> {
  const wire = await wireOf(endpoint);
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
    return { ...reply, provider: endpoint.provider, model: endpoint.model };
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
