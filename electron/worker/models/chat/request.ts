import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources';
import type { AssistantMessage, Image, Message } from '#shared/session.ts';
import { argumentsOf, dataUrl, isOwnTurn, NO_REPLY, resultOf } from '../history.ts';
import type { ModelRequest } from '../model.ts';
import type { TunedEndpoint } from '../quirks.ts';
import { fitSchema } from '../schemas.ts';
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

/** Mistral takes only ids of nine letters and digits, which those of other providers are not. */
function idOf({ id, calls }: AssistantMessage, position: number, { isMistral }: TunedEndpoint): string {
  const own = calls[position]?.id ?? '';
  return !isMistral || /^[a-z\d]{9}$/i.test(own) ? own : `${id.toString(36)}N${position}`.padStart(9, 'X');
}

function assistantMessage(message: AssistantMessage, endpoint: TunedEndpoint): ChatCompletionMessageParam {
  const own = isOwnTurn(message, endpoint);
  const calls = message.calls.map((call, position) => ({
    id: idOf(message, position, endpoint),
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
    ...message.calls.map((call, position) => ({
      role: 'tool' as const,
      tool_call_id: idOf(message, position, endpoint),
      content: resultOf(call).text,
    })),
    // A tool message can hold only text.
    ...(images.length > 0 ? [userMessage('The images from the tool results above:', images)] : []),
  ];
}

type UserContent = string | ChatCompletionContentPart[];

const partsOf = (content: UserContent): ChatCompletionContentPart[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

/** Keeps a note of Troupe's apart from what the person said next. Servers join parts with nothing between them. */
const RULE = '\n\n---\n\n';

const joined = (first: UserContent, second: UserContent): UserContent =>
  typeof first === 'string' && typeof second === 'string'
    ? first + RULE + second
    : [first, RULE, second].flatMap(partsOf);

/** Mistral's and Gemma's templates refuse two user turns in a row, and Mistral's one straight after a tool's result. */
function alternating(
  messages: ChatCompletionMessageParam[],
  { isMistral }: TunedEndpoint,
): ChatCompletionMessageParam[] {
  const turns: ChatCompletionMessageParam[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.role !== 'user') turns.push(message);
    else if (last?.role === 'user') last.content = joined(last.content, message.content);
    else if (last?.role === 'tool' && isMistral)
      turns.push({ role: 'assistant', content: NO_REPLY }, message);
    else turns.push(message);
  }
  return turns;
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
    function: { name, description, parameters: fitSchema(parameters, endpoint.wantsPlainSchemas) },
  }));
  const played: ChatCompletionMessageParam[] = [
    { role: 'system', content: prefix.system },
    ...alternating(
      messages.flatMap((message) => play(message, endpoint)),
      endpoint,
    ),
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
