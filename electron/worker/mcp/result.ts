// A server's result, as the model gets it. What cannot be shown is saved where the agent's other tools reach it.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { Backend } from '#backends/backend.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { Image, ToolResult } from '#shared/session.ts';
import { RESULT_CHARACTERS } from '../tools/clip.ts';

/** What every provider takes. Any other image would make it refuse the rest of the session. */
const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;
const MAX_IMAGE_CHARACTERS = 5_000_000;

function saved(backend: Backend, what: string, extension: string, bytes: Uint8Array): Promise<string> {
  return backend.writeTemporary(`mcp-${randomUUID().slice(0, 8)}.${extension}`, bytes).then(
    (path) => `[${what} is saved in ${path}]`,
    (error: unknown) => `[${what} could not be saved: ${phraseOf(error).en}]`,
  );
}

async function binaryPart(
  backend: Backend,
  data: string,
  type = 'binary data',
  uri = '',
): Promise<string | Image> {
  if (IMAGE_TYPES.test(type) && data.length <= MAX_IMAGE_CHARACTERS) return { mediaType: type, data };
  const extension = /\.(\w{1,5})$/.exec(uri)?.[1] ?? /\/(?:x-)?(\w{1,5})(\+|$)/.exec(type)?.[1] ?? 'bin';
  return saved(backend, `${uri} (${type})`.trim(), extension, Buffer.from(data, 'base64'));
}

async function partOf(backend: Backend, block: ContentBlock): Promise<string | Image> {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link')
    return [`${block.name}: ${block.uri}`, block.mimeType, block.description].filter(Boolean).join(' · ');
  if (block.type !== 'resource') return binaryPart(backend, block.data, block.mimeType);
  const { resource } = block;
  return 'text' in resource
    ? `${resource.uri}:\n${resource.text}`
    : binaryPart(backend, resource.blob, resource.mimeType, resource.uri);
}

/** Servers are told to repeat their data as text, and some wrap a plain value in an object to do so. */
function repeats(text: string, data: unknown): boolean {
  const values = Object.values(Object(data));
  const forms = values.length === 1 ? [data, ...values] : [data];
  try {
    return forms.includes(text) || forms.some((form) => isDeepStrictEqual(form, JSON.parse(text)));
  } catch {
    return false;
  }
}

export async function resultOf(
  backend: Backend,
  { content, structuredContent: data, isError }: CallToolResult,
): Promise<ToolResult> {
  const parts = await Promise.all(content.map((block) => partOf(backend, block)));
  const images = parts.filter((part) => typeof part !== 'string');
  const texts = parts.filter((part) => typeof part === 'string');
  if (data !== undefined && !texts.some((text) => repeats(text, data))) texts.push(JSON.stringify(data));
  let text = (texts.join('\n') || '(no text)').toWellFormed();
  if (text.length > RESULT_CHARACTERS)
    text += `\n${await saved(backend, 'The whole result', 'txt', Buffer.from(text))}`;
  return { text, ...(images.length > 0 && { images }), isError };
}
