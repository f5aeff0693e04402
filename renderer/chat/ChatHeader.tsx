import { SlidersHorizontal, SquareArrowOutUpRight, SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Profile } from '#shared/profile.ts';
import { desktop } from '../desktop.ts';
import { attempt } from '../host.ts';
import { isChatWindow, navigate } from '../navigation.ts';
import { ChatProject } from '../projects/ChatProject.tsx';
import { Avatar } from '../ui/Avatar.tsx';
import { IconButton } from '../ui/Button.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { ChatList } from './ChatList.tsx';
import { ChatMenu } from './ChatMenu.tsx';
import { type Chat, NEW_CHAT, newChat } from './place.ts';
import { headerControls } from './slots.ts';
import { t } from './strings.ts';

export function ChatHeader({ chat, agent }: { chat: Chat; agent: Profile }): ReactNode {
  const { profile, session, transcript } = chat;
  const name = (
    <>
      <Avatar profile={agent} size="md" />
      <span className="max-w-40 truncate">{agent.displayName}</span>
    </>
  );
  return (
    <ScreenHeader title={name}>
      <div className="flex min-w-24 flex-1 items-center">
        <ChatList chat={chat} />
        <IconButton icon={SquarePen} label={t('newChat')} onClick={() => newChat(profile)} />
      </div>
      <ChatProject chat={chat} />
      {headerControls.map((Control, position) => (
        <Control key={position} profile={profile} session={session} />
      ))}
      <div className="flex">
        {!isChatWindow && (
          <IconButton
            icon={SquareArrowOutUpRight}
            label={t('ownWindow')}
            onClick={() => attempt(desktop.call('window.chat', { profile, session: session ?? NEW_CHAT }))}
          />
        )}
        <IconButton
          icon={SlidersHorizontal}
          label={t('settings')}
          onClick={() => navigate({ screen: 'profile', profile })}
        />
        {transcript && <ChatMenu session={transcript.session} label={t('more')} />}
      </div>
    </ScreenHeader>
  );
}
