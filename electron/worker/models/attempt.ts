// One request to one endpoint, watched by two timers and the budget.
import type { Grant } from '#shared/channel.ts';
import type { ApiMode } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';
import { withTypedArguments } from './arguments.ts';
import { wasTurnedAway } from './failure.ts';
import type { ModelRequest, ReplyOptions } from './model.ts';
import type { TunedEndpoint } from './quirks.ts';
import { createTally } from './tally.ts';
import { type Wire, WireFault } from './wire.ts';

/** Seconds. Reasoning models think, and local ones read the prompt, for minutes before the first token. */
const FIRST_TOKEN_TIMEOUT = 600;
const IDLE_TIMEOUT = 300;

/** A worker loads only the SDK that it uses. */
export const loadWire: Record<ApiMode, () => Promise<Wire>> = {
  chat_completions: async () => (await import('./chat/index.ts')).chatWire,
  responses: async () => (await import('./responses/index.ts')).responsesWire,
  anthropic_messages: async () => (await import('./messages/index.ts')).messagesWire,
};

/** Sends a request that has been granted. If it fails, the budget is told what it used. */
export async function attempt(
  endpoint: TunedEndpoint,
  request: ModelRequest,
  { input, meterAt }: Grant & { input: number },
  options: ReplyOptions,
): Promise<Reply> {
  const tally = createTally(options.budget, input, meterAt);
  const hangUp = new AbortController();
  const signal = AbortSignal.any([options.signal, hangUp.signal]);
  const watch = (seconds: number): NodeJS.Timeout =>
    setTimeout(() => hangUp.abort(new WireFault('stalled', String(seconds))), seconds * 1000);

  // Only the model's output resets the timer: a proxy's keep-alive lines would hide a stall.
  let timer = watch(endpoint.firstTokenTimeout ?? FIRST_TOKEN_TIMEOUT);
  let isSent = false;
  try {
    const wire = await loadWire[endpoint.apiMode]();
    signal.throwIfAborted();
    isSent = true;
    const reply = await wire.reply(endpoint, request, {
      ...tally,
      signal,
      show: (kind, delta) => options.onProgress({ kind, delta }),
      heard(kind, delta = '') {
        clearTimeout(timer);
        timer = watch(endpoint.idleTimeout ?? IDLE_TIMEOUT);
        tally.add(delta);
        if (kind !== 'silent' && delta) options.onProgress({ kind, delta });
      },
    });
    signal.throwIfAborted();
    if (!reply.text.trim() && reply.calls.length === 0 && !reply.cutOff) throw new WireFault('empty');
    const calls = reply.calls.map((call) => withTypedArguments(call, request.prefix.tools));
    return { ...reply, calls, provider: endpoint.provider, model: endpoint.model };
  } catch (error) {
    const cause: unknown = signal.aborted ? signal.reason : error;
    const isBilled = isSent && (signal.aborted || tally.hasBegun() || !wasTurnedAway(error, endpoint));
    // The provider goes on writing, and billing, for as long as the connection is open.
    if (isBilled) hangUp.abort();
    await options.budget.abandon(isBilled ? tally.used() : null);
    throw cause;
  } finally {
    clearTimeout(timer);
  }
}
