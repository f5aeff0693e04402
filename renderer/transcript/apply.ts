import type { HostEvent } from '#shared/api/events.ts';
import type { Message, Transcript } from '#shared/session.ts';

export function concerns(event: HostEvent, profile: string, session: string): boolean {
  if (event.type === 'session.changed')
    return event.session.profile === profile && event.session.id === session;
  return 'session' in event && 'profile' in event && event.profile === profile && event.session === session;
}

function withMessage(transcript: Transcript, message: Message): Transcript {
  const { messages } = transcript;
  if (message.id > (messages.at(-1)?.id ?? 0))
    return { ...transcript, messages: [...messages, message], draft: null };
  return { ...transcript, messages: messages.map((known) => (known.id === message.id ? message : known)) };
}

/** The transcript after one of its session's events. Only progress may not be applied twice. */
export function applyEvent(transcript: Transcript, event: HostEvent): Transcript {
  switch (event.type) {
    case 'session.changed':
      return { ...transcript, session: event.session };
    case 'message.stored':
      return withMessage({ ...transcript, output: null }, event.message);
    case 'call.output':
      return { ...transcript, output: event.output };
    case 'messages.removed':
      return { ...transcript, messages: transcript.messages.filter(({ id }) => id < event.from) };
    case 'queue.changed':
      return { ...transcript, queued: event.queued };
    case 'activity.changed':
      return event.activity ? transcript : { ...transcript, draft: null, output: null };
    case 'message.progress': {
      const { progress } = event;
      if (progress.kind === 'retry') return { ...transcript, draft: null };
      const draft = transcript.draft ?? { text: '', reasoning: '' };
      return { ...transcript, draft: { ...draft, [progress.kind]: draft[progress.kind] + progress.delta } };
    }
    default:
      return transcript;
  }
}
