// The one line that says what is happening to a task.
import { clsx } from 'clsx';
import {
  Archive,
  Check,
  CircleAlert,
  Clock,
  Hand,
  Lightbulb,
  Link2,
  LoaderCircle,
  type LucideIcon,
  Pause,
  UserPlus,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task, WaitingKind } from '#shared/board.ts';
import { gistOf } from '#shared/gist.ts';
import { say } from '../i18n.ts';
import { WithTitles } from '../task-titles.ts';
import { nameOf } from '../team/Agent.tsx';
import { describeDoing } from '../team/doing.ts';
import { useTeam } from '../team/store.ts';
import { formatDuration } from '../ui/format.ts';
import { useNow } from '../ui/Time.tsx';
import { t } from './strings.ts';

const ICONS: Record<WaitingKind, LucideIcon> = {
  triage: Lightbulb,
  draft: Lightbulb,
  parents: Link2,
  unassigned: UserPlus,
  missing_profile: CircleAlert,
  missing_project: CircleAlert,
  merging: Clock,
  no_model: CircleAlert,
  unreachable: CircleAlert,
  out_of_reach: CircleAlert,
  paused: Pause,
  person: Hand,
  no_dispatcher: Clock,
  capacity: Clock,
  budget: Clock,
  backoff: Clock,
  rate_limit: Clock,
  workspace: Clock,
  stopping: Clock,
  set_up: LoaderCircle,
};

function Line({
  icon: Icon,
  tone,
  children,
}: {
  icon: LucideIcon;
  tone: string;
  children: ReactNode;
}): ReactNode {
  return (
    <p className={clsx('flex min-w-0 gap-1.5', tone)}>
      <Icon className={clsx('mt-[0.2em]', Icon === LoaderCircle && 'motion-safe:animate-spin')} />
      <span className="line-clamp-(--lines) min-w-0 wrap-anywhere">{children}</span>
    </p>
  );
}

function Working({ task }: { task: Task }): ReactNode {
  const activity = useTeam((team) => team.activities.find((it) => it.task === task.id));
  const now = useNow(1000);
  const doing = activity?.doing;
  const words = [
    task.reviewing && task.reviewer && t('reviewing', { agent: nameOf(task.reviewer) }),
    (doing?.kind === 'thinking' && task.note) ||
      (doing ? describeDoing(doing) : task.waiting ? say(task.waiting.phrase) : t('starting')),
    activity && t('inAll', { time: formatDuration(now - activity.since) }),
  ];
  return (
    <Line icon={LoaderCircle} tone="text-accent">
      {words.filter(Boolean).join(' · ')}
    </Line>
  );
}

function Countdown({ until }: { until: number }): ReactNode {
  return `${t('goesOnIn', { time: formatDuration(until - useNow(1000)) })} · `;
}

/** Its text is cut after as many lines as the CSS variable `--lines` says. */
export function Progress({ task }: { task: Task }): ReactNode {
  const { status, waiting, summary } = task;
  if (status === 'running') return <Working task={task} />;
  if (waiting) {
    return (
      <Line icon={ICONS[waiting.kind]} tone={waiting.kind === 'person' ? 'text-attention' : 'text-dim'}>
        {waiting.until !== undefined && <Countdown until={waiting.until} />}
        <WithTitles text={say(waiting.phrase)} />
      </Line>
    );
  }
  if (status === 'done') {
    return (
      <Line icon={Check} tone="text-dim *:first:text-good">
        {summary
          ? gistOf(task.workspace ? summary.replaceAll(`${task.workspace}/`, '') : summary)
          : t('done')}
      </Line>
    );
  }
  return (
    <Line icon={status === 'archived' ? Archive : Clock} tone="text-dim">
      {t(status === 'archived' ? 'archived' : 'starting')}
    </Line>
  );
}
