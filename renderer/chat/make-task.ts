// A task's run knows only its card, so a chat that is made a task brings its words along.
import { CHAT_MESSAGES_IN_TASK } from '#shared/api/chat.ts';
import { answerTo } from '#shared/calls.ts';
import { gistOf } from '#shared/gist.ts';
import { guestWords } from '#shared/mentions.ts';
import type { Message, Session } from '#shared/session.ts';
import { paragraphs, shortened, titleOf } from '#shared/text.ts';
import { newTask } from '../board/form/NewTask.tsx';
import { perform } from '../host.ts';
import { addressOf } from './actions.ts';
import { t } from './strings.ts';

const MESSAGE_LENGTH = 8000;

const line = (speaker: string, text: string): string =>
  text.trim() && `**${speaker}:** ${shortened(text.trim(), MESSAGE_LENGTH)}`;

/** What was said aloud in a message, with the questions that it asked and the person's answers. */
function saidIn(message: Message, agent: string): string {
  if (message.role === 'user') {
    if (message.guest) return message.guest.error ? '' : line(message.guest.profile, guestWords(message));
    return message.origin === 'person' ? line(t('me'), message.text) : '';
  }
  const exchanges = message.calls.map((call) => {
    const answer = answerTo(call);
    return answer && paragraphs(line(agent, answer.question), line(t('me'), answer.text));
  });
  return paragraphs(line(agent, message.text), ...exchanges);
}

const hasFiles = (message: Message): boolean =>
  message.role === 'user' && (Boolean(message.images?.length) || /[/\\]attachments[/\\]/.test(message.text));

/** Opens the new-task form with the chat's latest words, or with one `message`. */
export async function makeTask(
  session: Session,
  { title, message }: { title?: string; message?: number } = {},
): Promise<void> {
  const at = addressOf(session);
  const transcript = await perform('session.show', at);
  if (!transcript) return;
  const { messages } = transcript;
  const only = messages.find(({ id }) => id === message);
  const said = messages.map((each) => saidIn(each, session.profile)).filter(Boolean);
  const isChat = session.source === 'chat';
  newTask({
    title: title || titleOf(gistOf(only?.text ?? '')) || session.title,
    body: only?.text ?? paragraphs(t('taskIntro'), ...said.slice(-CHAT_MESSAGES_IN_TASK)),
    attachFrom: isChat && (only ? [only] : messages).some(hasFiles) ? { ...at, message } : undefined,
    reportTo: isChat ? at : undefined,
    assignee: session.profile,
    project: session.project ?? undefined,
  });
}
