import { LoaderCircle } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Phrase } from '#shared/refusal.ts';
import type { Activity, Draft, Message, Transcript } from '#shared/session.ts';
import { usePreparation } from '../backend/Where.tsx';
import { say } from '../i18n.ts';
import { describeDoing } from '../team/doing.ts';
import { useTeam } from '../team/store.ts';
import { formatDuration } from '../ui/format.ts';
import { Elapsed, NOTABLE_WAIT_MS, useNow } from '../ui/Time.tsx';
import { Bubble, GuestAnswer, Words } from './MessageView.tsx';
import { t } from './strings.ts';

/** A reply that has not grown for this long is said to be waited for. */
const SILENCE_MS = 5000;

function Retrying({ reason, until }: { reason: Phrase; until: number }): ReactNode {
  const left = until - useNow(1000);
  if (left > 0) return t('retrying', { wait: formatDuration(left), reason: say(reason) });
  return (
    <>
      {t('retried', { reason: say(reason) })} <Elapsed since={until} />
    </>
  );
}

function Status({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="status" className="flex min-h-7 items-center gap-2 px-1 text-sm text-dim">
      <LoaderCircle className="animate-spin" />
      {children}
    </p>
  );
}

/** A call that is long in starting: an image is being fetched, say, or the folder recorded. */
function BeforeCall({ activity: { profile, doing, doingSince } }: { activity: Activity }): ReactNode {
  const preparation = usePreparation(profile);
  const isLong = useNow(1000) - doingSince >= NOTABLE_WAIT_MS;
  return (
    isLong && (
      <Status>
        {preparation ?? describeDoing(doing)} <Elapsed since={doingSince} />
      </Status>
    )
  );
}

function Doing({ activity, last }: { activity: Activity; last: Message | undefined }): ReactNode {
  const { doing, doingSince } = activity;
  if (doing.kind === 'tool') {
    // A call that has started says so on its own line.
    const hasStarted = last?.role === 'assistant' && last.calls.some(({ state }) => state === 'started');
    return !hasStarted && <BeforeCall activity={activity} />;
  }
  return (
    <Status>
      {doing.kind === 'retry' ? (
        <Retrying {...doing} />
      ) : (
        <>
          {describeDoing(doing)} <Elapsed since={doingSince} />
        </>
      )}
    </Status>
  );
}

function Silence({ draft }: { draft: Draft }): ReactNode {
  const [silent, setSilent] = useState<{ after: Draft; since: number }>();
  useEffect(() => {
    const since = Date.now();
    const timer = setTimeout(() => setSilent({ after: draft, since }), SILENCE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return (
    silent?.after === draft && (
      <Status>
        {t('silent')} <Elapsed since={silent.since} />
      </Status>
    )
  );
}

/** Its last lines: the column is reversed so that what does not fit is cut off at the top. */
function Output({ text }: { text: string }): ReactNode {
  return (
    <section aria-label={t('output')} className="ml-6.5 rounded-lg border bg-well px-3 py-2">
      <div className="flex max-h-30 flex-col-reverse overflow-hidden">
        <pre className="text-xs/5 wrap-anywhere whitespace-pre-wrap">{text}</pre>
      </div>
    </section>
  );
}

/** What follows the stored messages: the reply that is streaming, and the messages that wait for it. */
export function Live({
  transcript: { session, messages, draft, output, queued },
}: {
  transcript: Transcript;
}): ReactNode {
  const activity = useTeam(({ activities }) =>
    activities.find((each) => each.profile === session.profile && each.session === session.id),
  );
  return (
    <>
      {draft && <Words {...draft} />}
      {output && <Output text={output} />}
      {draft ? <Silence draft={draft} /> : activity && <Doing activity={activity} last={messages.at(-1)} />}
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
