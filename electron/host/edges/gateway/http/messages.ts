// A Chat Completions request, read into what a chat is made of.
import { z } from 'zod';
import { chatApi } from '#shared/api/chat.ts';
import type { CallerMessage } from '#shared/session.ts';
import { checked, refuse } from './errors.ts';
import { responseFormat } from './format.ts';

export const MAX_MESSAGES = 2000;

const part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
]);

const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.preprocess(
    (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])),
    z.array(part),
  ),
});

/** The agent has its own model, settings and tools, so the fields about those are passed over. `model` can only ask for no tools. */
export const completionRequest = z.object({
  model: z.string().nullish(),
  messages: z.array(message).min(1).max(MAX_MESSAGES),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().optional() }).nullish(),
  response_format: responseFormat.nullish(),
  n: z.literal(1).nullish(),
  user: z.string().nullish(),
});

export type Said = CallerMessage;

const sendable = chatApi['chat.send'].params.pick({ text: true, images: true });

function imageAt(url: string): { mediaType: string; data: string } {
  const [head, mediaType] = /^data:([^;,]+);base64,/.exec(url) ?? [];
  if (!head || !mediaType)
    throw refuse(400, 'Send an image as a base64 data: URL. Other URLs are not fetched.');
  return { mediaType, data: url.slice(head.length) };
}

export function saidIn({ role, content }: z.output<typeof message>): Said {
  const text = content.flatMap((each) => (each.type === 'text' ? each.text : [])).join('\n');
  const images = content.flatMap((each) => (each.type === 'image_url' ? imageAt(each.image_url.url) : []));
  return { role, ...checked(sendable, { text, images: images.length > 0 ? images : undefined }) };
}

const isEmpty = ({ text, images }: Said): boolean => !text && !images;

/** The message to answer, and those before it. */
export function readMessages(messages: Said[]): {
  earlier: Said[];
  latest: Said;
} {
  const earlier = [...messages];
  const latest = earlier.pop();
  if (latest?.role !== 'user' || isEmpty(latest))
    throw refuse(400, 'The last message must be the user’s, and must not be empty.');
  return { earlier: earlier.filter((said) => !isEmpty(said)), latest };
}
