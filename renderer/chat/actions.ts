// What can be done to a conversation, from its menus and by slash commands.
import { toast } from 'sonner';
import { CHAT_MESSAGES_IN_TASK } from '#shared/api/chat.ts';
import type { ExportFormat } from '#shared/api/sessions.ts';
import type { Session } from '#shared/session.ts';
import { newTask } from '../board/form/NewTask.tsx';
import { host, perform } from '../host.ts';
import { useTeam } from '../team/store.ts';
import { download } from '../ui/download.ts';
import { confirm } from '../ui/overlay.tsx';
import { askForText } from '../ui/TextDialog.tsx';
import { BLANK, setDraft } from './drafts.ts';
import { t } from './strings.ts';

const EXTENSIONS: Record<ExportFormat, string> = { markdown: 'md', sharegpt: 'jsonl' };
const TASK_MESSAGE_LENGTH = 8000;

export const addressOf = ({ profile, id }: Session): { profile: string; session: string } => ({
  profile,
  session: id,
});

export const renameChat = (session: Session): Promise<boolean> =>
  askForText({
    title: t('rename'),
    label: t('title'),
    action: t('rename'),
    initial: session.title,
    save: (title) => host.call('session.rename', { ...addressOf(session), title }),
  });

export async function deleteChat(session: Session): Promise<void> {
  const title = t('deleteTitle', { title: session.title });
  if (!(await confirm({ title, description: t('deleteHint'), action: t('delete'), danger: true }))) return;
  const at = addressOf(session);
  if ((await perform('session.delete', at)) !== undefined) setDraft(at, BLANK);
}

export async function exportChat(session: Session, format: ExportFormat): Promise<void> {
  const text = await perform('session.export', { ...addressOf(session), format });
  if (text !== undefined) download(`${session.title}.${EXTENSIONS[format]}`, text);
}

/** All of an agent's chats and task runs, oldest first. */
export async function exportHistory(profile: string, format: ExportFormat): Promise<void> {
  const sessions = await host.call('session.list', { profile });
  if (sessions.length === 0) return void toast(t('noChats'));
  const texts: string[] = [];
  for (const session of sessions.toReversed())
    texts.push(await host.call('session.export', { ...addressOf(session), format }));
  download(`${profile}.${EXTENSIONS[format]}`, texts.join(format === 'markdown' ? '\n' : ''));
}

/** Opens the new-task form with the chat's latest words, since a task's run knows only its card. */
export async function makeTask(session: Session, title = session.title): Promise<void> {
  const transcript = await perform('session.show', addressOf(session));
  if (!transcript) return;
  const said = transcript.messages
    .filter((message) => message.text.trim() && (message.role === 'assistant' || message.origin === 'person'))
    .slice(-CHAT_MESSAGES_IN_TASK)
    .map(({ role, text }) => {
      const shown = text.length > TASK_MESSAGE_LENGTH ? `${text.slice(0, TASK_MESSAGE_LENGTH)}…` : text;
      return `**${role === 'user' ? t('me') : session.profile}:** ${shown.trim()}`;
    });
  const hasFiles = transcript.messages.some(
    (message) =>
      message.role === 'user' && (message.images?.length || /[/\\]attachments[/\\]/.test(message.text)),
  );
  newTask({
    title,
    body: [t('taskIntro'), ...said].join('\n\n'),
    attachFrom: hasFiles ? addressOf(session) : undefined,
    assignee: session.profile,
  });
}

/** Another vendor's agent keeps its own history, and summarises that itself. */
export const canCompact = ({ profile }: { profile: string }): boolean =>
  !useTeam.getState().profiles.find(({ name }) => name === profile)?.runtime;
