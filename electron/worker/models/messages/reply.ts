import type {
  ContentBlock,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
  StopReason,
} from '@anthropic-ai/sdk/resources/messages';
import type { Usage } from '#shared/model.ts';
import { isCutOff } from '../finish.ts';
import { settleCalls } from '../history.ts';
import { type Listener, WireFault, type WireReply } from '../wire.ts';
import type { MessagesReplay } from './request.ts';

/** A call's input is kept as the text that was streamed, since it may be cut off. */
type OpenBlock = ContentBlock & { json?: string };

function extend(block: OpenBlock | undefined, delta: RawContentBlockDelta, listener: Listener): void {
  if (block?.type === 'text' && delta.type === 'text_delta') {
    block.text += delta.text;
    return listener.heard('text', delta.text);
  }
  if (block?.type === 'thinking' && delta.type === 'thinking_delta') {
    block.thinking += delta.thinking;
    return listener.heard('reasoning', delta.thinking);
  }
  if (block?.type === 'thinking' && delta.type === 'signature_delta') block.signature = delta.signature;
  if (block && delta.type === 'input_json_delta') block.json = (block.json ?? '') + delta.partial_json;
  listener.heard('silent', delta.type === 'input_json_delta' ? delta.partial_json : '');
}

function usageOf(counts: Partial<MessageDeltaUsage>): Usage {
  const cachedTokens = counts.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = counts.cache_creation_input_tokens ?? 0;
  return {
    // Here `input_tokens` is only what the cache had no part in.
    inputTokens: (counts.input_tokens ?? 0) + cachedTokens + cacheWriteTokens,
    cachedTokens,
    cacheWriteTokens,
    outputTokens: counts.output_tokens ?? 0,
    cost: null,
    contextWindow: null,
  };
}

export async function readMessagesReply(
  events: AsyncIterable<RawMessageStreamEvent>,
  listener: Listener,
): Promise<WireReply> {
  const open = new Map<number, OpenBlock>();
  const counts: Partial<MessageDeltaUsage> = {};
  let stop: StopReason | null = null;
  for await (const event of events) {
    if (event.type === 'message_start') Object.assign(counts, event.message.usage);
    if (event.type === 'content_block_start') open.set(event.index, event.content_block);
    if (event.type === 'content_block_delta') extend(open.get(event.index), event.delta, listener);
    if (event.type === 'message_delta') {
      stop = event.delta.stop_reason;
      const given = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
      Object.assign(counts, Object.fromEntries(given));
    }
    if (event.type === 'message_start' || event.type === 'message_delta') listener.counted(usageOf(counts));
    await listener.withinBudget();
  }
  if (!stop) throw new WireFault('cut');
  const cutOff = isCutOff(stop);
  const blocks = [...open.values()];
  const calls = blocks.flatMap((block) =>
    block.type === 'tool_use' ? { id: block.id, name: block.name, arguments: block.json ?? '' } : [],
  );
  const replay: MessagesReplay = {
    thinkingBlocks: blocks.flatMap((block) =>
      block.type === 'redacted_thinking' || (block.type === 'thinking' && block.signature) ? block : [],
    ),
  };
  return {
    text: blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join(''),
    reasoning: blocks.flatMap((block) => (block.type === 'thinking' && block.thinking) || []).join('\n\n'),
    calls: settleCalls(calls, cutOff),
    usage: usageOf(counts),
    replay,
    ...(cutOff && { cutOff }),
  };
}
