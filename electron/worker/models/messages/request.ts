import type {
  Base64ImageSource,
  ImageBlockParam,
  MessageCreateParamsStreaming,
  MessageParam,
  RedactedThinkingBlockParam,
  TextBlockParam,
  ThinkingBlockParam,
  ToolResultBlockParam,
  ToolUseBlockParam,
} from '@anthropic-ai/sdk/resources/messages';
import type { AssistantMessage, Image, Message } from '#shared/session.ts';
import { argumentsOf, isOwnTurn, NO_REPLY, portableId, resultOf } from '../history.ts';
import type { ModelRequest } from '../model.ts';
import type { TunedEndpoint } from '../quirks.ts';
import { fitSchema } from '../schemas.ts';

/** This API has no default of its own. */
const MAX_TOKENS = 32_000;

const CACHED = { cache_control: { type: 'ephemeral' } } as const;

export interface MessagesReplay {
  thinkingBlocks?: (ThinkingBlockParam | RedactedThinkingBlockParam)[];
}

/** A blank text block is refused, and so is a message with no block. */
function blocksOf(text: string, images: Image[] = []): (TextBlockParam | ImageBlockParam)[] {
  const pictures = images.map(({ mediaType, data }): ImageBlockParam => {
    const media_type = mediaType as Base64ImageSource['media_type'];
    return { type: 'image', source: { type: 'base64', media_type, data } };
  });
  if (text.trim()) return [...pictures, { type: 'text', text }];
  return pictures.length > 0 ? pictures : [{ type: 'text', text: NO_REPLY }];
}

function playTurn(message: AssistantMessage, endpoint: TunedEndpoint): MessageParam[] {
  const replay = (isOwnTurn(message, endpoint) && (message.replay as MessagesReplay | undefined)) || {};
  const uses = message.calls.map((call, position): ToolUseBlockParam => ({
    type: 'tool_use',
    id: portableId(message, position, endpoint),
    name: call.name,
    input: argumentsOf(call),
  }));
  const results = message.calls.map(resultOf).map((result, position): ToolResultBlockParam => ({
    type: 'tool_result',
    tool_use_id: portableId(message, position, endpoint),
    content: blocksOf(result.text, result.images),
    is_error: result.isError,
  }));
  const said = message.text.trim() || uses.length === 0 ? blocksOf(message.text) : [];
  const turn: MessageParam = {
    role: 'assistant',
    content: [...(replay.thinkingBlocks ?? []), ...said, ...uses],
  };
  return results.length > 0 ? [turn, { role: 'user', content: results }] : [turn];
}

function play(messages: Message[], endpoint: TunedEndpoint): MessageParam[] {
  const played = messages.flatMap((message): MessageParam[] =>
    message.role === 'user'
      ? [{ role: 'user', content: blocksOf(message.text, message.images) }]
      : playTurn(message, endpoint),
  );
  // The last marker writes the cache. The one before reads it, since a lookup goes back only twenty blocks.
  const lastTurn = played.findLastIndex(({ role }) => role === 'assistant');
  for (const message of [played[lastTurn - 1], played.at(-1)]) {
    if (message?.role === 'user') Object.assign(message.content.at(-1) ?? {}, CACHED);
  }
  return played;
}

export function messagesRequest(
  endpoint: TunedEndpoint,
  { prefix, messages }: ModelRequest,
): MessageCreateParamsStreaming {
  const effort = endpoint.reasoningEffort;
  const thinks = endpoint.asksForThinking && effort !== 'none';
  return {
    model: endpoint.model,
    stream: true,
    max_tokens: endpoint.maxTokens ?? MAX_TOKENS,
    thinking: thinks ? { type: 'adaptive', display: 'summarized' } : undefined,
    output_config: effort && effort !== 'none' ? { effort } : undefined,
    system: [{ type: 'text', text: prefix.system, ...CACHED }],
    tools: prefix.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: { ...fitSchema(parameters, endpoint.wantsPlainSchemas), type: 'object' },
      // Otherwise a long file is held back until it is whole, which looks like a stall.
      eager_input_streaming: endpoint.provider === 'anthropic' || undefined,
    })),
    messages: play(messages, endpoint),
  };
}
