import type { ChatCompletionCreateParamsStreaming, ChatCompletionMessageParam } from 'openai/resources';
import type { ModelEndpoint } from '#shared/model.ts';
import type { Message } from '#shared/session.ts';
import { argumentsOf, resultOf } from '../history.ts';
import type { ModelRequest } from '../model.ts';

function play(message: Message): ChatCompletionMessageParam[] {
  if (message.role === 'user') return [{ role: 'user', content: message.text }];
  const { text, calls } = message;
  if (calls.length === 0) return [{ role: 'assistant', content: text || '(no reply)' }];
  return [
    {
      role: 'assistant',
      content: text || null,
      tool_calls: calls.map((call) => ({
        id: call.id,
        type: 'function',
        function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
      })),
    },
    ...calls.map((call) => ({ role: 'tool' as const, tool_call_id: call.id, content: resultOf(call).text })),
  ];
}

export function chatRequest(
  endpoint: ModelEndpoint,
  { prefix, messages }: ModelRequest,
): ChatCompletionCreateParamsStreaming {
  const tools = prefix.tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    function: { name, description, parameters },
  }));
  return {
    model: endpoint.model,
    stream: true,
    stream_options: { include_usage: true },
    tools: tools.length > 0 ? tools : undefined,
    messages: [{ role: 'system', content: prefix.system }, ...messages.flatMap(play)],
  };
}
