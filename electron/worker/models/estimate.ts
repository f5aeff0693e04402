// A guess at a text's size in tokens, for when no server has counted it yet.
import type { Image, Message } from '#shared/session.ts';
import type { ModelRequest } from './model.ts';

const IMAGE_TOKENS = 1500;
const FRAME_TOKENS = 8;

/** About four ASCII characters make a token; a Chinese one, which takes three bytes, is nearly a token by itself. */
export function fractionalTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return text.length / 4 + extraBytes * 0.3;
}

export const textTokens = (text: string): number => Math.ceil(fractionalTokens(text));

export const contentTokens = ({ text, images = [] }: { text: string; images?: Image[] }): number =>
  FRAME_TOKENS + textTokens(text) + images.length * IMAGE_TOKENS;

export function messageTokens(message: Message): number {
  const calls = message.role === 'assistant' ? message.calls : [];
  return calls.reduce(
    (sum, call) => sum + textTokens(call.arguments) + contentTokens(call.result ?? { text: '' }),
    contentTokens(message),
  );
}

export const requestTokens = ({ prefix, messages }: ModelRequest): number =>
  messages.reduce(
    (sum, message) => sum + messageTokens(message),
    textTokens(JSON.stringify(prefix)) + prefix.tools.length * FRAME_TOKENS,
  );
