import type {
  EasyInputMessage,
  ResponseCreateParamsStreaming,
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
  ResponseReasoningItem,
} from 'openai/resources/responses/responses';
import type { Image, Message } from '#shared/session.ts';
import { argumentsOf, dataUrl, isOwnTurn, NO_REPLY, portableId, resultOf } from '../history.ts';
import type { ModelRequest } from '../model.ts';
import type { TunedEndpoint } from '../quirks.ts';
import { fitSchema } from '../schemas.ts';

/** Nothing is stored at the provider, so its encrypted reasoning travels with the turn. */
export interface ResponsesReplay {
  reasoningItems?: ResponseReasoningItem[];
  phase?: EasyInputMessage['phase'];
}

function contentOf(text: string, images: Image[] = []): string | (ResponseInputText | ResponseInputImage)[] {
  if (images.length === 0) return text;
  return [
    { type: 'input_text', text },
    ...images.map((image) => ({ type: 'input_image', image_url: dataUrl(image), detail: 'auto' }) as const),
  ];
}

function play(message: Message, endpoint: TunedEndpoint): ResponseInputItem[] {
  if (message.role === 'user') return [{ role: 'user', content: contentOf(message.text, message.images) }];
  const replay = (isOwnTurn(message, endpoint) && (message.replay as ResponsesReplay | undefined)) || {};
  const text = message.text || (message.calls.length > 0 ? '' : NO_REPLY);
  return [
    ...(replay.reasoningItems ?? []),
    ...(text ? [{ role: 'assistant' as const, content: text, phase: replay.phase }] : []),
    ...message.calls.map((call, position) => ({
      type: 'function_call' as const,
      call_id: portableId(message, position, endpoint),
      name: call.name,
      arguments: JSON.stringify(argumentsOf(call)),
    })),
    ...message.calls.map(resultOf).map(({ text: output, images }, position) => ({
      type: 'function_call_output' as const,
      call_id: portableId(message, position, endpoint),
      output: contentOf(output, images),
    })),
  ];
}

export function responsesRequest(
  endpoint: TunedEndpoint,
  { prefix, messages }: ModelRequest,
): ResponseCreateParamsStreaming {
  const effort = endpoint.reasoningEffort;
  const summary = endpoint.asksForThinking ? 'auto' : undefined;
  return {
    model: endpoint.model,
    stream: true,
    store: false,
    max_output_tokens: endpoint.maxTokens,
    reasoning: effort || summary ? { effort, summary } : undefined,
    include: endpoint.asksForEncryptedReasoning ? ['reasoning.encrypted_content'] : undefined,
    instructions: prefix.system,
    // Strict mode, the default here, would make every optional parameter a required one.
    tools: prefix.tools.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      description,
      parameters: fitSchema(parameters, endpoint.wantsPlainSchemas) ?? null,
      strict: false,
    })),
    input: messages.flatMap((message) => play(message, endpoint)),
  };
}
