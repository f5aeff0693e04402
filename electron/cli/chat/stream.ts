// Shows a conversation on a terminal as it happens: the reply's words, and a line for each tool call.
import { styleText } from 'node:util';
import type { HostEvent } from '#shared/api/events.ts';
import type { HostClient } from '#shared/api/index.ts';
import { mishapOf } from '#shared/calls.ts';
import { guestWords } from '#shared/mentions.ts';
import type { AssistantMessage } from '#shared/session.ts';
import { emit, oneLine, plain } from '../output.ts';
import { callLine, CUT_OFF } from '../transcript.ts';

export interface ChatStream {
  /** Sends a message, and resolves to its session's id. */
  send(text: string, callsMentioned?: boolean): Promise<string>;
  /** Moves to a fresh line, once a turn is over. */
  endLine(): void;
}

export function streamChat(
  host: HostClient,
  profile: string,
  resumed: string | undefined,
  project?: string,
): ChatStream {
  let session = resumed;
  /** A new session's first events can arrive before its id does. */
  const early: HostEvent[] = [];
  let draft = '';
  let atLineStart = true;
  const shown = new Set<string>();

  function write(text: string): void {
    const safe = plain(text);
    emit(safe);
    if (safe) atLineStart = safe.endsWith('\n');
  }

  function endLine(): void {
    if (!atLineStart) write('\n');
    draft = '';
  }

  function aside(text: string): void {
    endLine();
    emit(`${styleText('dim', `  ${oneLine(text)}`)}\n`);
  }

  /** A message is told again each time that one of its calls moves on. */
  function once(key: string, show: () => void): void {
    if (!shown.has(key)) show();
    shown.add(key);
  }

  function showMessage({ id, text, calls, cutOff }: AssistantMessage): void {
    // A message first seen with a call under way is from an earlier turn, whose words were shown then.
    if (calls.every(({ state }) => state === 'queued')) {
      once(`${id}`, () => {
        if (text.startsWith(draft)) write(text.slice(draft.length));
        endLine();
        if (cutOff) aside(CUT_OFF);
      });
    }
    calls.forEach((call, position) => {
      if (call.state === 'started') once(`${id}/${position}`, () => aside(callLine(call)));
      const { result } = call;
      if (result?.isError) {
        once(`${id}/${position}/failed`, () =>
          aside(`  ${call.name} ${mishapOf(result)}: ${result.text.slice(0, 200)}`),
        );
      }
    });
  }

  function show(event: HostEvent): void {
    if (!('profile' in event && 'session' in event) || event.profile !== profile) return;
    if (session === undefined) early.push(event);
    if (event.session !== session) return;
    if (event.type === 'message.progress') {
      if (event.progress.kind === 'text') {
        draft += event.progress.delta;
        write(event.progress.delta);
      } else if (event.progress.kind === 'retry') {
        aside(`${event.progress.reason.en} Trying again…`);
      }
    } else if (event.type === 'message.stored' && event.message.role === 'assistant') {
      showMessage(event.message);
    } else if (
      event.type === 'message.stored' &&
      event.message.role === 'user' &&
      event.message.guest?.error === null
    ) {
      endLine();
      write(`${event.message.guest.profile}: ${guestWords(event.message)}\n`);
    }
  }

  host.on(show);
  return {
    endLine,
    async send(text, callsMentioned = true) {
      ({ id: session } = await host.call('chat.send', { profile, session, project, text, callsMentioned }));
      early.splice(0).forEach(show);
      return session;
    },
  };
}
