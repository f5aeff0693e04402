import { CircleAlert, MessageSquare, Plug, UserX } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { toast } from 'sonner';
import type { Profile } from '#shared/profile.ts';
import type { Session } from '#shared/session.ts';
import { Agenda, AgendaLine, hasWork, useAgenda } from '../history/Agenda.tsx';
import { useHostEvent, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { useInbox } from '../inbox/store.ts';
import { isChatWindow, navigate } from '../navigation.ts';
import { Unsandboxed } from '../sandbox/marks.tsx';
import { useProfile } from '../team/store.ts';
import type { LogHandle } from '../transcript/Log.tsx';
import { useTranscript } from '../transcript/useTranscript.ts';
import { Button } from '../ui/Button.tsx';
import { Empty, Loaded, Loading } from '../ui/States.tsx';
import { attach } from './attach.ts';
import { ChatHeader } from './ChatHeader.tsx';
import { Composer } from './Composer.tsx';
import { DropZone } from './DropZone.tsx';
import { Messages } from './Messages.tsx';
import { type Chat, NEW_CHAT, newChat, openChat } from './place.ts';
import { strips } from './slots.ts';
import { t } from './strings.ts';

function Welcome({
  agent: { name: profile, displayName: name, description, model, runtime, problem },
}: {
  agent: Profile;
}): ReactNode {
  const { data: agenda } = useAgenda(profile);
  if (problem) {
    return (
      <Empty icon={CircleAlert} title={t('broken', { name })} hint={say(problem)}>
        <Button onClick={() => navigate({ screen: 'profile', profile })}>{t('settings')}</Button>
      </Empty>
    );
  }
  if ((model ?? runtime) && agenda && hasWork(agenda)) {
    return (
      <div className="overflow-y-auto">
        <div className="mx-auto max-w-3xl space-y-5 p-4 text-sm">
          <Agenda profile={profile} agenda={agenda} />
        </div>
      </div>
    );
  }
  if (model ?? runtime)
    return <Empty icon={MessageSquare} title={t('start', { name })} hint={description || t('startHint')} />;
  return (
    <Empty icon={Plug} title={t('noModel', { name })}>
      <Button variant="primary" onClick={() => navigate({ screen: 'profile', profile, tab: 'model' })}>
        {t('connect')}
      </Button>
    </Empty>
  );
}

function ReadOnly({ session: { task } }: { session: Session }): ReactNode {
  return (
    <p className="flex items-center justify-center gap-3 text-dim">
      {t('readOnly')}
      {task && <Button onClick={() => navigate({ screen: 'board', task })}>{t('openTask')}</Button>}
    </p>
  );
}

function Conversation({ agent, session }: { agent: Profile; session: string | undefined }): ReactNode {
  const profile = agent.name;
  const query = useTranscript(profile, session);
  const chat: Chat = { profile, session, transcript: query.data };
  const stored = query.data?.session;
  const isReadOnly = stored !== undefined && stored.source !== 'chat';
  const list = useRef<LogHandle>(null);
  useHostEvent((event) => {
    if (event.type === 'session.deleted' && event.profile === profile && event.session === session)
      newChat(profile);
  });
  useEffect(() => {
    if (isChatWindow) document.title = `${agent.displayName} · ${stored?.title ?? t('newChat')}`;
  }, [agent.displayName, stored?.title]);

  return (
    <>
      <ChatHeader chat={chat} agent={agent} />
      <DropZone onFiles={(files) => (isReadOnly ? toast(t('readOnly')) : attach(chat, files))}>
        <div className="flex min-h-0 flex-1 flex-col text-base">
          {session ? (
            <Loaded query={query}>{(data) => <Messages key={session} ref={list} transcript={data} />}</Loaded>
          ) : (
            <Welcome agent={agent} />
          )}
        </div>
        <div className="mx-auto w-full max-w-3xl space-y-2 px-4 pb-4">
          <div key={session} className="max-h-[30vh] space-y-2 overflow-y-auto empty:hidden">
            {stored?.source === 'chat' && !isChatWindow && <AgendaLine chat={stored} />}
            {stored?.unsandboxed && <Unsandboxed profile={profile} />}
            {session &&
              strips.map((Strip, position) => <Strip key={position} profile={profile} session={session} />)}
          </div>
          {isReadOnly ? (
            <ReadOnly session={stored} />
          ) : (
            <Composer chat={chat} agent={agent} onSend={() => list.current?.showLatest()} />
          )}
        </div>
      </DropZone>
    </>
  );
}

/** Goes to the conversation that waits for the person, or else the latest. */
function OpenLatest({ profile }: { profile: string }): ReactNode {
  const query = useHostQuery('session.list', { profile, source: 'chat' });
  const chats = query.data;
  // It may be waiting as a guest in another's chat, which is not in its own list.
  const waiting = useInbox(
    ({ items }) => items.find((it) => it.profile === profile && !it.task && it.session)?.session,
  );
  useEffect(() => {
    if (chats) openChat(profile, waiting ?? chats[0]?.id ?? NEW_CHAT);
  }, [profile, chats, waiting]);
  return <Loaded query={query}>{() => <Loading />}</Loaded>;
}

export function ChatScreen({ profile, session }: { profile: string; session?: string }): ReactNode {
  const agent = useProfile(profile);
  if (!agent) return <Empty icon={UserX} title={t('noAgent', { name: profile })} hint={t('noAgentHint')} />;
  if (!session) return <OpenLatest profile={profile} />;
  return <Conversation agent={agent} session={session === NEW_CHAT ? undefined : session} />;
}
