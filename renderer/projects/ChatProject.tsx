import type { ReactNode } from 'react';
import { changeDraft, useChatDraft } from '../chat/drafts.ts';
import type { Chat } from '../chat/place.ts';
import { ProjectMark, ProjectMenu } from './pickers.tsx';
import { t } from './strings.ts';

/** A chat's project is chosen before its first message, which fixes what the agent is told of its folder. */
export function ChatProject({ chat }: { chat: Chat }): ReactNode {
  const { project } = useChatDraft(chat);
  if (chat.session) return <ProjectMark name={chat.transcript?.session.project} />;
  return (
    <ProjectMenu
      value={project}
      none={t('none')}
      label={project ? t('chatIn', { name: project }) : t('none')}
      className="truncate"
      onChange={(chosen) => changeDraft(chat, { project: chosen?.name })}
    />
  );
}
