import { randomUUID } from 'node:crypto';
import { type Content, FAULT_POINT, type ServedWire, SIGNATURE, textOf, type WireMessage } from './wire.ts';

type Block =
  | { type: 'text' | 'image' | 'thinking'; text?: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content: Content };

interface Body {
  model: string;
  system?: Content;
  messages: { role: 'user' | 'assistant'; content: string | Block[] }[];
  tools?: { name: string }[];
}

function messagesOf({ role, content }: Body['messages'][number]): WireMessage[] {
  if (typeof content === 'string') return [{ role, text: content }];
  const results = content
    .filter((block) => block.type === 'tool_result')
    .map((block): WireMessage => ({ role: 'tool', text: textOf(block.content), answers: block.tool_use_id }));
  const calls = content
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
  return results.length === content.length ? results : [...results, { role, text: textOf(content), calls }];
}

export const messagesWire: ServedWire<Body> = {
  read: (body) => ({
    model: body.model,
    system: textOf(body.system),
    tools: (body.tools ?? []).map(({ name }) => name),
    messages: body.messages.flatMap(messagesOf),
  }),

  *write({ model, reasoning, text, calls, usage }) {
    let index = 0;
    function* block(content_block: object, deltas: object[]): Iterable<object> {
      yield { type: 'content_block_start', index, content_block };
      for (const delta of deltas) yield { type: 'content_block_delta', index, delta };
      yield { type: 'content_block_stop', index: index++ };
    }

    const counts = {
      input_tokens: usage.inputTokens - usage.cachedTokens,
      cache_read_input_tokens: usage.cachedTokens,
      output_tokens: 1,
    };
    const message = {
      // Claude Code takes replies with one id for parts of one reply.
      id: `msg_${randomUUID()}`,
      type: 'message',
      role: 'assistant',
      model,
      content: [],
      usage: counts,
    };
    yield { type: 'message_start', message };
    if (reasoning.length > 0) {
      yield* block({ type: 'thinking', thinking: '', signature: '' }, [
        ...reasoning.map((thinking) => ({ type: 'thinking_delta', thinking })),
        { type: 'signature_delta', signature: SIGNATURE },
      ]);
    }
    if (text.length > 0) {
      const deltas = text.map((piece) => ({ type: 'text_delta', text: piece }));
      yield* block({ type: 'text', text: '' }, deltas);
    }
    for (const { id, name, arguments: pieces } of calls) {
      const deltas = pieces.map((partial_json) => ({ type: 'input_json_delta', partial_json }));
      yield* block({ type: 'tool_use', id, name, input: {} }, deltas);
    }
    yield FAULT_POINT;
    const delta = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' };
    yield { type: 'message_delta', delta, usage: { output_tokens: usage.outputTokens } };
    yield { type: 'message_stop' };
  },
};
