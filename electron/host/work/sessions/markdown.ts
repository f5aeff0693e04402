import { mishapOf } from '#shared/calls.ts';
import { guestWords } from '#shared/mentions.ts';
import type { Image, Message, Session, ToolCall } from '#shared/session.ts';
import { fenced } from '#shared/text.ts';

const quoted = (text: string): string => text.trim().replaceAll(/^/gm, '> ');

const pictures = (images: Image[] = []): string[] =>
  images.map(({ mediaType, data }) => `![Image](data:${mediaType};base64,${data})`);

function callParts({ name, arguments: args, result }: ToolCall): string[] {
  const heading = `**Tool: ${name}**${result?.isError ? ` (${mishapOf(result)})` : ''}`;
  if (!result) return [heading, fenced(args, 'json')];
  const { display, text, images } = result;
  return display?.kind === 'diff'
    ? [heading, fenced(display.patch, 'diff')]
    : [heading, fenced(args, 'json'), fenced(text), ...pictures(images)];
}

function messageParts(profile: string, message: Message): string[] {
  if (message.role === 'assistant') {
    const reasoning = message.reasoning.trim() && quoted(message.reasoning);
    return [`## ${profile}`, reasoning, message.text.trim(), ...message.calls.flatMap(callParts)];
  }
  if (message.guest) return [`## ${message.guest.profile}`, guestWords(message)];
  const speaker = message.origin === 'person' ? 'Me' : 'Troupe';
  return [`## ${message.compaction ? 'Summary' : speaker}`, message.text, ...pictures(message.images)];
}

export function toMarkdown({ id, title, profile, createdAt }: Session, messages: Message[]): string {
  const parts = [
    `# ${title.replaceAll(/\s+/g, ' ')}`,
    `${profile} · ${id} · ${new Date(createdAt).toISOString()}`,
    ...messages.flatMap((message) => messageParts(profile, message)),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
