// Reads a Chat Completions stream. Every field is optional, because some server leaves out each of them.
import { _iterSSEMessages as serverEvents } from 'openai/core/streaming';
import type { Usage } from '#shared/model.ts';
import { settleCalls } from '../history.ts';
import { inBandError, type Listener, WireFault, type WireReply } from '../wire.ts';
import { addCallDelta, type CallDelta, type OpenCall } from './calls.ts';

interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
  data?: string;
}

/** OpenRouter's signed reasoning, which goes back with its turn. */
export interface ChatReplay {
  reasoning_details?: ReasoningDetail[];
}

interface Delta extends ChatReplay {
  content?: unknown;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  tool_calls?: CallDelta[] | null;
}

interface ChatUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  prompt_cache_hit_tokens?: number;
  cached_tokens?: number;
  /** OpenRouter says what it charged. */
  cost?: unknown;
}

interface Chunk {
  error?: unknown;
  usage?: ChatUsage | null;
  choices?: { delta?: Delta; finish_reason?: string | null; error?: unknown; usage?: ChatUsage }[];
}

function usageOf(usage: ChatUsage): Usage {
  const inputTokens = usage.prompt_tokens ?? 0;
  return {
    inputTokens,
    cachedTokens:
      usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens ?? 0,
    cacheWriteTokens: usage.prompt_tokens_details?.cache_write_tokens,
    // Gemini counts its thinking, which is paid for, only in the total.
    outputTokens: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - inputTokens),
    cost: typeof usage.cost === 'number' ? usage.cost : null,
    contextWindow: null,
  };
}

function addDetail(details: ReasoningDetail[], piece: ReasoningDetail): void {
  const known = details.find(({ type, index }) => type === piece.type && index === piece.index);
  // Encrypted reasoning comes whole.
  if (!known || piece.data) return void details.push({ ...piece });
  const { text, summary, ...rest } = piece;
  if (text) known.text = (known.text ?? '') + text;
  if (summary) known.summary = (known.summary ?? '') + summary;
  Object.assign(known, Object.fromEntries(Object.entries(rest).filter(([, value]) => value)));
}

export async function readChatReply(response: Response, listener: Listener): Promise<WireReply> {
  const said = { text: '', reasoning: '' };
  const open: OpenCall[] = [];
  const details: ReasoningDetail[] = [];
  let usage: Usage | null = null;
  let finish: string | null = null;

  const say = (kind: keyof typeof said, delta: unknown): void => {
    if (!delta || typeof delta !== 'string') return;
    said[kind] += delta;
    listener.heard(kind, delta);
  };

  // The SDK's own iterator hides `[DONE]`, without which a finished stream cannot be told from a broken one.
  for await (const { data } of serverEvents(response, new AbortController())) {
    if (data.startsWith('[DONE]')) {
      finish ??= 'stop';
      break;
    }
    const chunk = JSON.parse(data || '{}') as Chunk;
    const choice = chunk.choices?.[0];
    const counted = chunk.usage ?? choice?.usage;
    if (counted) listener.counted((usage = usageOf(counted)));
    if (chunk.error || choice?.error || choice?.finish_reason === 'error') {
      throw inBandError(chunk.error ?? choice?.error ?? 'The model stopped with an error.');
    }
    finish = choice?.finish_reason || finish;

    const delta = choice?.delta ?? {};
    say('reasoning', delta.reasoning_content || delta.reasoning);
    say('text', delta.content || delta.refusal);
    for (const piece of delta.reasoning_details ?? []) addDetail(details, piece);
    if (delta.reasoning_details?.length) {
      // These repeat the reasoning where that is sent as well.
      const isRepeat = delta.reasoning_content || delta.reasoning;
      listener.heard(
        'silent',
        isRepeat ? '' : delta.reasoning_details.map((it) => it.text ?? it.summary).join(''),
      );
    }
    for (const piece of delta.tool_calls ?? []) {
      addCallDelta(open, piece);
      const { name = '', arguments: args = '' } = piece.function ?? {};
      listener.heard('silent', `${name ?? ''}${typeof args === 'string' ? args : JSON.stringify(args)}`);
    }
    await listener.withinBudget();
  }
  if (!finish) throw new WireFault('cut');
  if (finish === 'content_filter') throw new WireFault('filtered');

  const calls = open.map(({ call }) => call).filter(({ name }) => name);
  return {
    ...said,
    calls: settleCalls(calls, finish === 'length'),
    usage,
    ...(finish === 'length' && { cutOff: true }),
    ...(details.length > 0 && { replay: { reasoning_details: details } }),
  };
}
