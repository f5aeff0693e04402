// Parts of a request that a model may refuse. Left in, they would fail every later request of the conversation.
import type { Prefix, ToolSpec } from '#shared/channel.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import type { Image, Message } from '#shared/session.ts';
import type { Complaint } from './complaint.ts';

/** What OpenAI takes in one request, and so do many who follow it. */
const MAX_TOOLS = 128;

export interface Repairs {
  /** The id of the last message to leave each of these out of. Later ones get their own chance. */
  images: number;
  signatures: number;
  /** The names of the tools that are not offered. */
  tools: Set<string>;
}

export const noRepairs = (): Repairs => ({ images: -1, signatures: -1, tools: new Set() });

const WORDINGS: ['images' | 'signatures', RegExp][] = [
  ['images', /image|\bvision|multi-?modal/i],
  ['signatures', /signature|thinking`? blocks?|encrypted.content|required following item/i],
];

function withoutImages<T extends { text: string; images?: Image[] }>(content: T): T {
  if (!content.images?.length) return content;
  const note = '[An image is left out here, because this model did not accept it.]';
  return { ...content, text: `${content.text}\n${note}`, images: undefined };
}

export function withoutSignatures(message: Message): Message {
  if (message.role === 'user') return message;
  return {
    ...message,
    replay: undefined,
    calls: message.calls.map((call) => ({ ...call, replay: undefined })),
  };
}

export function repaired(messages: Message[], repairs: Repairs): Message[] {
  return messages.map((stored) => {
    const message = stored.id <= repairs.signatures ? withoutSignatures(stored) : stored;
    if (message.id > repairs.images) return message;
    if (message.role === 'user') return withoutImages(message);
    const calls = message.calls.map((call) => ({
      ...call,
      result: call.result && withoutImages(call.result),
    }));
    return { ...message, calls };
  });
}

/** The repair that a complaint calls for, if it would change what was sent. */
export function repairFor({ text }: Complaint, sent: Message[]): Partial<Repairs> | null {
  const last = Math.max(...sent.map(({ id }) => id));
  for (const [part, wording] of WORDINGS) {
    if (!wording.test(text)) continue;
    const repair = { [part]: last };
    if (JSON.stringify(repaired(sent, { ...noRepairs(), ...repair })) !== JSON.stringify(sent)) return repair;
  }
  return null;
}

/** The tool whose declaration a complaint is about. OpenAI gives its name, Anthropic and Gemini its place, and Kimi a property. */
export function refusedTool({ text }: Complaint, sent: ToolSpec[]): string | undefined {
  const [, name] = /schema for (?:function|tool) ['"](.+?)['"]/i.exec(text) ?? [];
  const [, property] = /At path 'properties\.([^.']+)/.exec(text) ?? [];
  // Troupe's own come first, and are known to be sound.
  if (property) return sent.findLast(({ parameters }) => property in Object(parameters.properties))?.name;
  const [, place] =
    /function_declarations\[(\d+)/.exec(text) ??
    /\btools[.[](\d+)\]?\.(?:custom\.|function\.)?(?:input_schema|parameters|name|description)/.exec(text) ??
    [];
  return (name ? sent.find((tool) => tool.name === name) : sent[Number(place)])?.name;
}

/** The prefix without the tools in `leftOut`, which gains those past the provider's limit. The model is told of them. */
export function withoutTools(prefix: Prefix, leftOut: Set<string>, { apiMode }: ModelEndpoint): Prefix {
  const tools = prefix.tools.filter(({ name }) => !leftOut.has(name));
  if (apiMode !== 'anthropic_messages') for (const { name } of tools.splice(MAX_TOOLS)) leftOut.add(name);
  const missing = prefix.tools.filter(({ name }) => leftOut.has(name)).map(({ name }) => name);
  if (missing.length === 0) return prefix;
  const note = `Your provider does not accept these tools, so you cannot call them: ${missing.join(', ')}.`;
  return { ...prefix, system: `${prefix.system}\n\n${note}`, tools };
}
