// What another vendor's agent is told at the start of a turn. It is made from the stored history alone, so it is the
// same after a refusal, an answer from the Inbox or a crash.
import type { Message, ToolCall, UserContent } from '#shared/session.ts';
import { asHeard } from '#shared/situation.ts';
import { paragraphs, shortened } from '#shared/text.ts';

const WHOLE_RESULT = 20_000;
const BRIEF_RESULT = 300;

const describeCall = ({ name, subject, result }: ToolCall, length: number): string =>
  `${name}: ${subject}\n${shortened(result?.text ?? '', length)}`.trim();

const describeCalls = (calls: ToolCall[]): string =>
  paragraphs(
    'Troupe ended your last turn early. Whatever you were shown, this is how its last calls ended:',
    ...calls.map((call) => describeCall(call, WHOLE_RESULT)),
  );

const describeMessage = (message: Message, agent: string): string =>
  message.role === 'user'
    ? `### ${message.origin === 'person' ? 'The person' : 'Troupe'}\n${message.text}`
    : paragraphs(
        `### ${agent}\n${message.text}`.trim(),
        ...message.calls.map((it) => describeCall(it, BRIEF_RESULT)),
      );

/** The first message, and as many of the latest as fit in `room` bytes. */
export function describeHistory(history: Message[], room: number, agent = 'You'): string {
  const [first = '', ...rest] = history.map((message) => describeMessage(message, agent));
  let left = room - Buffer.byteLength(first);
  const latest = rest.slice(rest.findLastIndex((text) => (left -= Buffer.byteLength(text)) < 0) + 1);
  const leftOut = rest.length - latest.length;
  return paragraphs(
    '## The conversation so far',
    first,
    leftOut > 0 && `[${leftOut} messages left out]`,
    ...latest,
    '## Now',
  );
}

/** `messages` begin with the last reply, or for a new session are all that there are. */
export function promptOf(messages: Message[], isNew: boolean, room: number): UserContent {
  const heard = messages.slice(0, messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const unheard = messages.slice(heard.length).filter((message) => message.role === 'user');
  const last = heard.at(-1);
  const calls = last?.role === 'assistant' ? last.calls : [];
  return {
    origin: 'runtime',
    text: paragraphs(
      isNew && heard.length > 0 && describeHistory(heard, room),
      calls.length > 0 && describeCalls(calls),
      ...unheard.map((message) => asHeard(message).text),
      unheard.length === 0 && 'Go on from there.',
    ),
    images: unheard.flatMap(({ images = [] }) => images),
  };
}
