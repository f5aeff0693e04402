// Reads a Chat Completions stream. Every field is optional, because some server leaves out each of them.
import { _iterSSEMessages as serverEvents } from 'openai/core/streaming';
import type { Usage } from '#shared/model.ts';
import { isCutOff } from '../finish.ts';
import { settleCalls } from '../history.ts';
import { inBandError, type Listener, WireFault, type WireReply } from '../wire.ts';
import { addCallDelta, type CallDelta, type OpenCall } from './calls.ts';
import { createContentReader } from './content.ts';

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

/** Text, or a list of parts. Mistral's reasoning is a part with `thinking`, and Databricks' one with `summary`. */
type Content = string | { text?: string; thinking?: Content; summary?: Content }[] | null | undefined;

interface Delta extends ChatReplay {
  content?: Content;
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
  choices?: {
    delta?: Delta;
    message?: Delta;
    finish_reason?: string | null;
    error?: unknown;
    usage?: ChatUsage;
  }[];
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

const textIn = (content: Content): string =>
  Array.isArray(content) ? content.map(({ text }) => text ?? '').join('') : (content ?? '');

const reasoningIn = (content: Content): string =>
  Array.isArray(content) ? content.map((part) => textIn(part.thinking ?? part.summary)).join('') : '';

/** The data of each event. A server that does not stream, or that fails before it does, sends one JSON body. */
async function* eventsOf(response: Response): AsyncGenerator<string> {
  if (response.headers.get('content-type')?.startsWith('application/json')) yield await response.text();
  // The SDK's own iterator hides `[DONE]`, without which a finished stream cannot be told from a broken one.
  else for await (const { data } of serverEvents(response, new AbortController())) yield data;
}

export async function readChatReply(
  response: Response,
  listener: Listener,
  offered: string[],
): Promise<WireReply> {
  const content = createContentReader(listener.show);
  const open: OpenCall[] = [];
  const details: ReasoningDetail[] = [];
  let usage: Usage | null = null;
  let finish: string | null = null;

  for await (const data of eventsOf(response)) {
    if (data.startsWith('[DONE]')) {
      finish ??= 'stop';
      break;
    }
    const chunk = JSON.parse(data || '{}') as Chunk;
    const choice = chunk.choices?.[0];
    const counted = chunk.usage ?? choice?.usage;
    if (counted) listener.counted((usage = usageOf(counted)));
    if (chunk.error || choice?.error) throw inBandError(chunk.error ?? choice?.error);
    // DashScope spells out its null.
    if (choice?.finish_reason && choice.finish_reason !== 'null') finish = choice.finish_reason;

    const delta = choice?.delta ?? choice?.message ?? {};
    const reasoning = delta.reasoning_content || delta.reasoning || reasoningIn(delta.content);
    const text = textIn(delta.content) || delta.refusal || '';
    if (reasoning || text) listener.heard('silent', reasoning + text);
    content.addReasoning(reasoning);
    content.addText(text);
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
  const cutOff = isCutOff(finish);

  const calls = open.map(({ call }) => call).filter(({ name }) => name);
  const said = content.end(calls.length > 0 || cutOff ? [] : offered);
  return {
    ...said,
    calls: settleCalls([...calls, ...said.calls], cutOff),
    usage,
    ...(cutOff && { cutOff }),
    ...(details.length > 0 && { replay: { reasoning_details: details } }),
  };
}
