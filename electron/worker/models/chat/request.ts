import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources';
import type { AssistantMessage, Image, Message } from '#shared/session.ts';
import { argumentsOf, dataUrl, isOwnTurn, NO_REPLY, resultOf } from '../history.ts';
import type { ModelRequest } from '../model.ts';
import type { TunedEndpoint } from '../quirks.ts';
import type { ChatReplay } from './reply.ts';

/** What Gemini takes in place of a signature on a call that it did not make. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

function userMessage(text: string, images: Image[] = []): ChatCompletionMessageParam {
  if (images.length === 0) return { role: 'user', content: text };
  const parts: ChatCompletionContentPart[] = images.map((image) => ({
    type: 'image_url',
    image_url: { url: dataUrl(image) },
  }));
  return { role: 'user', content: text ? [{ type: 'text', text }, ...parts] : parts };
}

function assistantMessage(message: AssistantMessage, endpoint: TunedEndpoint): ChatCompletionMessageParam {
  const own = isOwnTurn(message, endpoint);
  const calls = message.calls.map((call, position) => ({
    id: call.id,
    type: 'function' as const,
    function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
    extra_content: (own && call.replay) || (endpoint.signsCalls && position === 0 ? UNSIGNED : undefined),
  }));
  const reasoning = {
    // DeepSeek refuses an empty string too.
    reasoning_content: endpoint.passesReasoning ? message.reasoning || ' ' : undefined,
    reasoning_details: own ? (message.replay as ChatReplay | undefined)?.reasoning_details : undefined,
  };
  return calls.length > 0
    ? { role: 'assistant', content: message.text || null, tool_calls: calls, ...reasoning }
    : { role: 'assistant', content: message.text || NO_REPLY, ...reasoning };
}

function play(message: Message, endpoint: TunedEndpoint): ChatCompletionMessageParam[] {
  if (message.role === 'user') return [userMessage(message.text, message.images)];
  const images = message.calls.flatMap((call) => resultOf(call).images ?? []);
  return [
    assistantMessage(message, endpoint),
    ...message.calls.map((call) => ({
      role: 'tool' as const,
      tool_call_id: call.id,
      content: resultOf(call).text,
    })),
    // A tool message can hold only text.
    ...(images.length > 0 ? [userMessage('The images from the tool results above:', images)] : []),
  ];
}

/** Claude caches only up to a marker: one goes after the prefix, and one at the end. */
function withCacheMarkers(messages: ChatCompletionMessageParam[]): ChatCompletionMessageParam[] {
  return messages.map((message, position) => {
    const { content } = message;
    if (!content || (position > 0 && position < messages.length - 1)) return message;
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const marked = [...parts.slice(0, -1), { ...parts.at(-1), cache_control: { type: 'ephemeral' } }];
    return { ...message, content: marked } as ChatCompletionMessageParam;
  });
}

export function chatRequest(
  endpoint: TunedEndpoint,
  { prefix, messages }: ModelRequest,
): ChatCompletionCreateParamsStreaming {
  const tools = prefix.tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    function: { name, description, parameters },
  }));
  const played: ChatCompletionMessageParam[] = [
    { role: 'system', content: prefix.system },
    ...messages.flatMap((message) => play(message, endpoint)),
  ];
  const viaOpenRouter = endpoint.provider === 'openrouter' || endpoint.baseUrl.includes('//openrouter.ai/');
  return {
    model: endpoint.model,
    stream: true,
    stream_options: endpoint.asksForUsage ? { include_usage: true } : undefined,
    [endpoint.capName]: endpoint.maxTokens,
    reasoning_effort: endpoint.reasoningEffort,
    tools: tools.length > 0 ? tools : undefined,
    messages: viaOpenRouter && endpoint.model.includes('claude') ? withCacheMarkers(played) : played,
  };
}
