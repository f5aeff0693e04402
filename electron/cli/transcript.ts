import { mishapOf } from '#shared/calls.ts';
import { guestWords } from '#shared/mentions.ts';
import type { Message, ToolCall } from '#shared/session.ts';
import { paragraphs, shortened } from '#shared/text.ts';
import { indent, oneLine } from './output.ts';

const SUBJECT_LENGTH = 120;
const STOPPED = '(Stopped here.)';

export const CUT_OFF = 'The reply reached its length limit and was cut off.';

export const callLine = ({ name, subject }: ToolCall): string =>
  `· ${name} ${shortened(oneLine(subject), SUBJECT_LENGTH)}`.trimEnd();

function callText(call: ToolCall): string {
  if (!call.result) return `${callLine(call)} (${call.state})`;
  return `${callLine(call)}${call.result.isError ? ` (${mishapOf(call.result)})` : ''}\n${indent(call.result.text)}`.trimEnd();
}

function messageText(profile: string, message: Message): string {
  if (message.role === 'user' && message.guest)
    return `${message.guest.profile}:\n${indent(paragraphs(guestWords(message), message.guest.stopped && STOPPED))}`;
  if (message.role === 'user')
    return `${message.origin === 'person' ? 'me' : 'troupe'}:\n${indent(message.text)}`;
  const parts = [
    message.text.trim(),
    message.cutOff && `(${CUT_OFF})`,
    message.stopped && STOPPED,
    message.leftOut && `(The provider does not accept these tools: ${message.leftOut.join(', ')})`,
    ...message.calls.map(callText),
  ];
  return `${profile}:\n${indent(parts.filter(Boolean).join('\n'))}`;
}

export const transcriptText = (profile: string, messages: Message[]): string =>
  messages.map((message) => messageText(profile, message)).join('\n\n');
