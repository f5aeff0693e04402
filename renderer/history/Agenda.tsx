// What one agent is working on, what is next, and its latest results.
import { ListChecks } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { Agenda as Tasks } from '#shared/api/history.ts';
import type { Session } from '#shared/session.ts';
import { type Query, useHostQuery } from '../host.ts';
import { navigate, useRoute } from '../navigation.ts';
import { nameOf } from '../team/Agent.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { formatTime } from '../ui/format.ts';
import { showOverlay } from '../ui/overlay.tsx';
import { Loaded } from '../ui/States.tsx';
import { t } from './strings.ts';
import { TaskLines } from './TaskLines.tsx';

export const useAgenda = (profile: string): Query<Tasks> =>
  useHostQuery('task.agenda', { profile }, ['tasks.changed', 'board.changed']);

export const hasWork = ({ working, waiting, next, latest }: Tasks): boolean =>
  [working, waiting, next, latest].some((tasks) => tasks.length > 0);

export function Agenda({ profile, agenda }: { profile: string; agenda: Tasks }): ReactNode {
  const { working, waiting, next, nextCount, latest } = agenda;
  return (
    <>
      <TaskLines title={t('working')} tasks={working} />
      <TaskLines title={t('waiting')} tasks={waiting} />
      <TaskLines title={t('next')} tasks={next}>
        {nextCount > next.length && (
          <p className="text-xs text-dim">{t('more', { count: nextCount - next.length })}</p>
        )}
      </TaskLines>
      <TaskLines
        title={t('latest')}
        tasks={latest}
        facts={({ completedAt }) => [formatTime(completedAt ?? 0)]}
      >
        <Button onClick={() => navigate({ screen: 'history', agent: profile })}>{t('all')}</Button>
      </TaskLines>
    </>
  );
}

function AgendaDialog({ profile, close }: { profile: string; close: () => void }): ReactNode {
  const query = useAgenda(profile);
  useEffect(() => useRoute.subscribe(close), [close]);
  return (
    <Dialog title={t('workOf', { name: nameOf(profile) })} wide onClose={close}>
      <Loaded query={query}>
        {(agenda) =>
          hasWork(agenda) ? (
            <Agenda profile={profile} agenda={agenda} />
          ) : (
            <p className="text-dim">{t('noWork')}</p>
          )
        }
      </Loaded>
    </Dialog>
  );
}

const showAgenda = (profile: string): void =>
  showOverlay((close) => <AgendaDialog profile={profile} close={close} />);

/** For a chat that has begun, and so fills the agent's page. */
export const AgendaButton = ({ profile, session }: { profile: string; session?: string }): ReactNode =>
  session && <IconButton icon={ListChecks} label={t('work')} onClick={() => showAgenda(profile)} />;

/** Beside such a chat: the agent's open tasks, and those that it has finished since the chat last moved. */
export function AgendaLine({ chat: { profile, updatedAt } }: { chat: Session }): ReactNode {
  const { data: agenda } = useAgenda(profile);
  if (!agenda) return null;
  const counts = [
    ['working', agenda.working.length],
    ['waiting', agenda.waiting.length],
    ['next', agenda.nextCount],
  ] as const;
  const parts = counts.flatMap(([part, count]) => (count > 0 ? t(`${part}Count`, { count }) : []));
  if ((agenda.latest[0]?.completedAt ?? 0) > updatedAt) parts.push(t('newResults'));
  if (parts.length === 0) return null;
  return (
    <Button variant="ghost" icon={ListChecks} onClick={() => showAgenda(profile)}>
      {t('workLine', { parts: parts.join(' · ') })}
    </Button>
  );
}
