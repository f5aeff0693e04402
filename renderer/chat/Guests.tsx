import { Footprints, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Message, Session } from '#shared/session.ts';
import { perform, useHostQuery } from '../host.ts';
import { InboxCard } from '../inbox/InboxCard.tsx';
import { useInbox } from '../inbox/store.ts';
import { Agent, nameOf } from '../team/Agent.tsx';
import { ShownSession } from '../transcript/contexts.ts';
import { Fold } from '../transcript/Fold.tsx';
import { Live } from '../transcript/Live.tsx';
import { MessageView } from '../transcript/MessageView.tsx';
import { useTranscript } from '../transcript/useTranscript.ts';
import { Button } from '../ui/Button.tsx';
import { t } from './strings.ts';
import { ChangesAfter, WithTurnChanges } from './TurnChanges.tsx';

function Guest({ session: { profile, id } }: { session: Session }): ReactNode {
  const { data } = useTranscript(profile, id);
  const items = useInbox((inbox) => inbox.items).filter((it) => it.profile === profile && it.session === id);
  const messages = data?.messages ?? [];
  const steps = messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1);
  return (
    <section aria-label={nameOf(profile)} className="mt-2 space-y-1 border-l-2 pl-3">
      <div className="flex items-center justify-between px-1 text-sm font-medium">
        <Agent name={profile} />
        <Button icon={Square} onClick={() => perform('chat.stop', { profile, session: id })}>
          {t('stop')}
        </Button>
      </div>
      {data && (
        <ShownSession value={data.session}>
          {steps.map((message) => (
            <MessageView key={message.id} message={message} />
          ))}
          <Live transcript={{ ...data, queued: [] }} />
        </ShownSession>
      )}
      <div className="space-y-2 text-sm empty:hidden">
        {items.map((item) => (
          <InboxCard key={item.id} item={item} />
        ))}
      </div>
    </section>
  );
}

function Steps({ profile, session, ids }: { profile: string; session: string; ids: number[] }): ReactNode {
  const { data } = useTranscript(profile, session);
  if (!data) return null;
  const since = data.messages.filter(({ id }) => id >= Math.min(...ids));
  const next = since.findIndex((it) => it.role === 'user' && it.origin === 'person');
  const steps = since.filter(({ id }) => ids.includes(id));
  return (
    <div className="-mt-2 mb-2 border-l-2 pl-3">
      <ShownSession value={data.session}>
        <Fold id={`steps.${ids[0]}`} icon={Footprints} line={t('guestSteps', { name: nameOf(profile) })}>
          {steps.map((message) => (
            <MessageView key={message.id} message={message} />
          ))}
        </Fold>
      </ShownSession>
      <WithTurnChanges transcript={data}>
        {since.slice(0, next < 0 ? undefined : next).map((message) => (
          <ChangesAfter key={message.id} message={message} />
        ))}
      </WithTurnChanges>
    </div>
  );
}

/** Under a mentioned agent's answer: what it did to get there, and the files that it changed. */
export function GuestSteps({ message }: { message: Message }): ReactNode {
  const guest = message.role === 'user' ? message.guest : undefined;
  return (
    guest?.steps && <Steps profile={guest.profile} session={guest.steps.session} ids={guest.steps.messages} />
  );
}

/** The agents that were mentioned, while they work on their answers. */
export function Guests({ profile, session }: { profile: string; session: string }): ReactNode {
  const { data = [] } = useHostQuery('chat.guests', { profile, session }, ['session.changed']);
  return data.map((guest) => <Guest key={guest.id} session={guest} />);
}
