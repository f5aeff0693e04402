import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Phrase } from '#shared/refusal.ts';
import type { Transcript } from '#shared/session.ts';
import { say } from '../i18n.ts';
import { describeDoing } from '../team/doing.ts';
import { useTeam } from '../team/store.ts';
import { formatDuration } from '../ui/format.ts';
import { useNow } from '../ui/Time.tsx';
import { Bubble, GuestAnswer, Words } from './MessageView.tsx';
import { t } from './strings.ts';

function Retrying({ reason, until }: { reason: Phrase; until: number }): ReactNode {
  return t('retrying', { wait: formatDuration(until - useNow(1000)), reason: say(reason) });
}

/** What follows the stored messages: the reply that is streaming, and the messages that wait for it. */
export function Live({ transcript: { session, draft, queued } }: { transcript: Transcript }): ReactNode {
  const doing = useTeam(
    ({ activities }) =>
      activities.find((each) => each.profile === session.profile && each.session === session.id)?.doing,
  );
  return (
    <>
      {draft && <Words {...draft} />}
      {!draft && doing && doing.kind !== 'tool' && (
        <p role="status" className="flex min-h-7 items-center gap-2 px-1 text-sm text-dim">
          <LoaderCircle className="animate-spin" />
          {doing.kind === 'retry' ? <Retrying {...doing} /> : describeDoing(doing)}
        </p>
      )}
      {queued
        .filter(({ origin }) => origin === 'person')
        .map((message) => (
          <div key={message.id} className="pt-2">
            <Bubble content={message} pending />
            <p className="pt-1 text-right text-xs text-dim">{t('queuedMessage')}</p>
          </div>
        ))}
      {queued.map((message) => message.guest && <GuestAnswer key={message.id} content={message} />)}
    </>
  );
}
