import { Activity, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import { perform, useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { t } from './strings.ts';

/** A conversation's background commands, each with a way to stop it. Without any, it is not there. */
export function Processes({ profile, session }: { profile: string; session: string }): ReactNode {
  const { data: running = [] } = useHostQuery('process.list', { profile, session }, ['processes.changed']);
  if (running.length === 0) return null;
  return (
    <section aria-label={t('title')} className="rounded-lg border bg-card py-1.5 pr-1.5 pl-3">
      <p className="flex items-center gap-1.5 text-xs text-dim">
        <Activity className="text-good" /> {t('title')}
      </p>
      <ul className="max-h-24 overflow-y-auto">
        {running.map(({ id, command, startedAt }) => (
          <li key={id} className="flex items-center gap-2">
            <code title={command} className="min-w-0 flex-1 truncate font-mono text-xs">
              {command}
            </code>
            <TimeAgo time={startedAt} className="shrink-0 text-xs text-dim" />
            <Button
              variant="ghost"
              icon={Square}
              aria-label={t('stopNamed', { command })}
              onClick={() => void perform('process.stop', { id })}
            >
              {t('stop')}
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function TaskProcesses({ detail }: { detail: TaskDetail }): ReactNode {
  const run = detail.runs.findLast(({ endedAt }) => endedAt === null);
  return run && <Processes profile={run.profile} session={run.session} />;
}
