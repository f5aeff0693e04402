// One chat turn on behalf of a caller who waits for it.
import { randomUUID } from 'node:crypto';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readMessagesFrom } from '#host/state/sessions/messages.ts';
import { sendToChat } from '#host/work/chat/send.ts';
import type { HostEvent } from '#shared/api/events.ts';
import { answerOf } from '#shared/refusal.ts';
import type { UserContent } from '#shared/session.ts';
import { paragraphs } from '#shared/text.ts';
import type { GatewayContext } from '../gateway.ts';
import { refuse } from './errors.ts';

export interface TurnResult {
  /** The agent's last words, and what it waits for. */
  reply: string;
  usage: { prompt_tokens: number; completion_tokens: number; total_tokens: number };
  cachedTokens: number;
  /** It was stopped, or waits for the person. */
  isUnfinished: boolean;
}

/** Passes on the agent's words as they come, with a blank line between its messages. */
function narrator(
  { profile, session }: Conversation,
  write: (text: string) => void,
): { hear(this: void, event: HostEvent): void; paragraph(text: string): void } {
  let state: 'silent' | 'speaking' | 'paused' = 'silent';
  const say = (text: string): void => {
    if (!text) return;
    write(state === 'paused' ? `\n\n${text}` : text);
    state = 'speaking';
  };
  const pause = (): void => {
    if (state === 'speaking') state = 'paused';
  };
  return {
    paragraph: say,
    hear(event) {
      if (!('profile' in event && 'session' in event)) return;
      if (event.profile !== profile || event.session !== session) return;
      if (event.type === 'message.stored') pause();
      if (event.type !== 'message.progress') return;
      if (event.progress.kind === 'text') say(event.progress.delta);
      else if (event.progress.kind === 'retry') pause();
    },
  };
}

function usageSince(conversation: Conversation, from: number): Pick<TurnResult, 'usage' | 'cachedTokens'> {
  const usages = readMessagesFrom(conversation, from, -1).flatMap((message) =>
    message.role === 'assistant' ? (message.usage ?? []) : [],
  );
  const input = usages.reduce((sum, usage) => sum + usage.inputTokens, 0);
  const output = usages.reduce((sum, usage) => sum + usage.outputTokens, 0);
  return {
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    cachedTokens: usages.reduce((sum, usage) => sum + usage.cachedTokens, 0),
  };
}

/** `gone` stops the turn. Usage is counted from the message `from` on. */
export async function playTurn(
  host: GatewayContext,
  conversation: Conversation,
  content: UserContent,
  from: number,
  gone: AbortSignal,
  write: (text: string) => void,
): Promise<TurnResult> {
  const { profile, session } = conversation;
  const narration = narrator(conversation, write);
  // The chat may have been deleted meanwhile, and then there is nothing to stop.
  const stop = (): void => void answerOf(() => host.call('chat.stop', { profile, session }));
  host.gateway.listeners.add(narration.hear);
  gone.addEventListener('abort', stop);
  try {
    sendToChat(host, { profile, session }, content, randomUUID());
    const end = await host.call('chat.wait', { profile, session });
    if (end.session.error) throw refuse(502, end.session.error.en);
    const item = end.waitingOn;
    const pending =
      item?.kind === 'question'
        ? [item.message, ...item.choices.map((choice) => `- ${choice}`)].join('\n')
        : item && `This waits for you in Troupe’s inbox, as ${item.id}:\n${item.message}`;
    narration.paragraph(pending ?? '');
    return {
      reply: paragraphs(end.reply, pending),
      isUnfinished: Boolean(item) || gone.aborted,
      ...usageSince(conversation, from),
    };
  } finally {
    host.gateway.listeners.delete(narration.hear);
    gone.removeEventListener('abort', stop);
  }
}
