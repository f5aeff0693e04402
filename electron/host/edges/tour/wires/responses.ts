import { type Content, FAULT_POINT, type ServedWire, SIGNATURE, textOf, type WireMessage } from './wire.ts';

type Item =
  | { type?: 'message'; role: 'user' | 'assistant'; content: Content }
  | { type: 'reasoning' }
  | { type: 'function_call'; call_id: string; name: string; arguments: string }
  | { type: 'custom_tool_call'; call_id: string; name: string; input: string }
  | { type: 'function_call_output' | 'custom_tool_call_output'; call_id: string; output: Content }
  | { type: 'additional_tools'; tools: { name: string }[] };

interface Body {
  model: string;
  instructions?: string;
  input: Item[];
  tools?: { name: string }[];
}

const CUSTOM = 'custom:';

function messagesOf(items: Item[]): WireMessage[] {
  const messages: WireMessage[] = [];
  for (const item of items) {
    if (item.type === 'function_call' || item.type === 'custom_tool_call') {
      if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '', calls: [] });
      const input = 'input' in item ? item.input : item.arguments;
      messages.at(-1)?.calls?.push({ id: item.call_id, name: item.name, arguments: input });
    } else if ('output' in item) {
      messages.push({ role: 'tool', text: textOf(item.output), answers: item.call_id });
    } else if (item.type !== 'reasoning' && item.type !== 'additional_tools') {
      messages.push({ role: item.role, text: textOf(item.content), calls: [] });
    }
  }
  return messages;
}

export const responsesWire: ServedWire<Body> = {
  read: (body) => ({
    model: body.model,
    system: body.instructions ?? '',
    tools: (body.tools ?? body.input.flatMap((item) => ('tools' in item ? item.tools : []))).map(
      ({ name }) => name,
    ),
    messages: messagesOf(body.input),
  }),

  *write({ model, reasoning, text, calls, usage }) {
    const response = { id: 'resp_scripted', object: 'response', model };
    const output: { id: string }[] = [];
    function* item(
      whole: { id: string; type: string } & Record<string, unknown>,
      kind: string,
      pieces: string[],
    ): Iterable<object> {
      const output_index = output.length;
      yield { type: 'response.output_item.added', output_index, item: { id: whole.id, type: whole.type } };
      for (const delta of pieces)
        yield { type: `response.${kind}.delta`, output_index, item_id: whole.id, delta };
      output.push(whole);
      yield { type: 'response.output_item.done', output_index, item: whole };
    }

    yield { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } };
    if (reasoning.length > 0) {
      const summary = [{ type: 'summary_text', text: reasoning.join('') }];
      const whole = { id: 'rs_scripted', type: 'reasoning', summary, encrypted_content: SIGNATURE };
      yield* item(whole, 'reasoning_summary_text', reasoning);
    }
    if (text.length > 0) {
      const content = [{ type: 'output_text', text: text.join(''), annotations: [] }];
      yield* item({ id: 'msg_scripted', type: 'message', role: 'assistant', content }, 'output_text', text);
    }
    for (const { id, name, arguments: pieces } of calls) {
      // A tool that takes free text is scripted as `custom:name`, and one in a namespace as `namespace.name`.
      if (name.startsWith(CUSTOM)) {
        const call = { call_id: id, name: name.slice(CUSTOM.length), input: pieces.join('') };
        const whole = { id: `ctc_${id}`, type: 'custom_tool_call', ...call };
        yield* item(whole, 'custom_tool_call_input', pieces);
        continue;
      }
      const [own, namespace] = name.split('.').reverse();
      const call = { call_id: id, name: own, namespace, arguments: pieces.join('') };
      const whole = { id: `fc_${id}`, type: 'function_call', ...call };
      yield* item(whole, 'function_call_arguments', pieces);
    }
    yield FAULT_POINT;
    const counts = {
      input_tokens: usage.inputTokens,
      input_tokens_details: { cached_tokens: usage.cachedTokens },
      output_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
    };
    yield {
      type: 'response.completed',
      response: { ...response, status: 'completed', output, usage: counts },
    };
  },
};
