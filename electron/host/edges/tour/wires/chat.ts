import { type Content, FAULT_POINT, type ServedWire, textOf, type WireMessage } from './wire.ts';

interface Body {
  model: string;
  messages: {
    role: 'system' | 'user' | 'assistant' | 'tool';
    content: Content;
    tool_call_id?: string;
    tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  }[];
  tools?: { function: { name: string } }[];
}

export const chatWire: ServedWire<Body> = {
  read: (body) => ({
    model: body.model,
    system: textOf(body.messages.find(({ role }) => role === 'system')?.content),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    messages: body.messages.flatMap(({ role, content, tool_call_id, tool_calls }): WireMessage[] => {
      if (role === 'system') return [];
      const calls = tool_calls?.map((call) => ({ id: call.id, ...call.function }));
      return [{ role, text: textOf(content), calls, answers: tool_call_id }];
    }),
  }),

  *write({ model, reasoning, text, calls, usage }) {
    const head = { id: 'chatcmpl-scripted', object: 'chat.completion.chunk', model };
    const chunk = (delta: object, finish_reason: string | null = null): object => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason }],
    });
    yield chunk({ role: 'assistant', content: '' });
    for (const piece of reasoning) yield chunk({ reasoning_content: piece });
    for (const piece of text) yield chunk({ content: piece });
    for (const [index, { id, name, arguments: pieces }] of calls.entries()) {
      yield chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] });
      for (const piece of pieces) yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    yield FAULT_POINT;
    yield chunk({}, calls.length > 0 ? 'tool_calls' : 'stop');
    yield {
      ...head,
      choices: [],
      usage: {
        prompt_tokens: usage.inputTokens,
        completion_tokens: usage.outputTokens,
        total_tokens: usage.inputTokens + usage.outputTokens,
        prompt_tokens_details: { cached_tokens: usage.cachedTokens },
        cost: usage.cost,
      },
    };
    yield 'data: [DONE]\n\n';
  },
};
