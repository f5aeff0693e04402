// What can be done to a conversation, from its menus and by slash commands.
import { toast } from 'sonner';
import type { ExportFormat } from '#shared/api/sessions.ts';
import type { Session } from '#shared/session.ts';
import { host, perform } from '../host.ts';
import { useTeam } from '../team/store.ts';
import { download } from '../ui/download.ts';
import { confirm } from '../ui/overlay.tsx';
import { askForText } from '../ui/TextDialog.tsx';
import { BLANK, setDraft } from './drafts.ts';
import { t } from './strings.ts';

const EXTENSIONS: Record<ExportFormat, string> = { markdown: 'md', sharegpt: 'jsonl' };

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

/** Another vendor's agent keeps its own history, and summarises that itself. */
export const canCompact = ({ profile }: { profile: string }): boolean =>
  !useTeam.getState().profiles.find(({ name }) => name === profile)?.runtime;
