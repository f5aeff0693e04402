import { _iterSSEMessages as serverEvents } from 'openai/core/streaming';
import type {
  Response as Outcome,
  ResponseOutputItem,
  ResponseStreamEvent,
  ResponseUsage,
} from 'openai/resources/responses/responses';
import type { Usage } from '#shared/model.ts';
import { isCutOff } from '../finish.ts';
import { settleCalls } from '../history.ts';
import { inBandError, type Listener, WireFault, type WireReply } from '../wire.ts';
import type { ResponsesReplay } from './request.ts';

const usageOf = (usage: ResponseUsage): Usage => ({
  inputTokens: usage.input_tokens ?? 0,
  cachedTokens: usage.input_tokens_details?.cached_tokens ?? 0,
  cacheWriteTokens: usage.input_tokens_details?.cache_write_tokens,
  outputTokens: usage.output_tokens ?? 0,
  cost: null,
  contextWindow: null,
});

function replyOf(
  items: ResponseOutputItem[],
  { usage, status, error, incomplete_details }: Outcome,
): WireReply {
  if (error) throw inBandError(error);
  const isIncomplete = status === 'incomplete' || incomplete_details;
  const cutOff = isCutOff(isIncomplete ? (incomplete_details?.reason ?? 'length') : (status ?? 'completed'));
  const messages = items.filter((item) => item.type === 'message');
  const thoughts = items.filter((item) => item.type === 'reasoning');
  const calls = items
    .filter((item) => item.type === 'function_call')
    .map((call) => ({ id: call.call_id, name: call.name, arguments: call.arguments ?? '' }));
  const replay: ResponsesReplay = {
    reasoningItems: thoughts
      .filter((item) => item.encrypted_content)
      .map(({ type, id, summary, encrypted_content }) => ({ type, id, summary, encrypted_content })),
    phase: messages.at(-1)?.phase,
  };
  return {
    text: messages
      .map(({ content }) =>
        content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''),
      )
      .join('\n\n'),
    reasoning: thoughts
      .flatMap((item) => (item.summary?.length ? item.summary : (item.content ?? [])).map(({ text }) => text))
      .join('\n\n'),
    calls: settleCalls(calls, cutOff),
    usage: usage ? usageOf(usage) : null,
    replay,
    ...(cutOff && { cutOff }),
  };
}

export async function readResponsesReply(response: Response, listener: Listener): Promise<WireReply> {
  const items: ResponseOutputItem[] = [];
  /** Some servers send an item only whole. */
  let isStreamed = false;
  // The SDK's own iterator hangs up when it is left at the last event, and each call would then connect anew.
  for await (const { data } of serverEvents(response, new AbortController())) {
    if (data.startsWith('[DONE]')) break;
    const event = JSON.parse(data || '{}') as ResponseStreamEvent & { error?: unknown };
    if ('response' in event && event.response?.usage) listener.counted(usageOf(event.response.usage));
    if (event.error) throw inBandError(event.error);
    isStreamed ||= 'delta' in event;
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        listener.heard('text', event.delta);
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        listener.heard('reasoning', event.delta);
        break;
      case 'response.reasoning_summary_part.added':
        if (event.summary_index > 0) listener.heard('reasoning', '\n\n');
        break;
      case 'response.function_call_arguments.delta':
        listener.heard('silent', event.delta);
        break;
      case 'response.output_item.done':
        items.push(event.item);
        listener.heard(
          'silent',
          isStreamed || event.item.type === 'reasoning' ? '' : JSON.stringify(event.item),
        );
        isStreamed = false;
        break;
      case 'response.completed':
      case 'response.incomplete':
        return replyOf(items.length > 0 ? items : (event.response.output ?? []), event.response);
      case 'response.failed':
        throw inBandError(event.response.error ?? 'The response failed.');
      case 'error':
        throw inBandError(event);
    }
    await listener.withinBudget();
  }
  throw new WireFault('cut');
}
