import { CalendarX, Check, CircleCheck, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Route } from '#shared/desktop.ts';
import { gistOf } from '#shared/gist.ts';
import type { Digest as Happenings } from '#shared/inbox.ts';
import { Deliverables, ReviewerNote, withShortPaths } from '../files/Deliverables.tsx';
import { useDeliverables } from '../files/queries.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { navigate } from '../navigation.ts';
import { nameOf } from '../team/Agent.tsx';
import { Button } from '../ui/Button.tsx';
import { formatCost, formatTime } from '../ui/format.ts';
import { Gradually } from '../ui/Gradually.tsx';
import { amountText, costText } from '../usage/words.ts';
import { t } from './strings.ts';

interface LineProps {
  icon: LucideIcon;
  color: string;
  title: string;
  detail: string | null;
  facts: (string | null)[];
  to: Route;
  children?: ReactNode;
}

function Line({ icon: Icon, color, title, detail, facts, to, children }: LineProps): ReactNode {
  return (
    <li>
      <button
        type="button"
        className="flex w-full gap-2.5 px-3 py-2 text-left hover:bg-well"
        onClick={() => navigate(to)}
      >
        <Icon className={`mt-0.5 ${color}`} />
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">{title}</span>
          <span className="line-clamp-2 wrap-anywhere text-dim">{detail}</span>
        </span>
        <span className="shrink-0 text-xs text-dim">{facts.filter(Boolean).join(' · ')}</span>
      </button>
      {children}
    </li>
  );
}

function Finished({
  task,
  title,
  summary,
  assignee,
  cost,
  tokens,
  at,
}: Happenings['finished'][number]): ReactNode {
  const files = useDeliverables(task);
  return (
    <Line
      icon={CircleCheck}
      color="text-good"
      title={title}
      detail={summary && gistOf(withShortPaths(summary, files))}
      facts={[
        assignee && nameOf(assignee),
        cost === null ? amountText('tokens', tokens) : formatCost(cost),
        formatTime(at),
      ]}
      to={{ screen: 'board', task }}
    >
      <ReviewerNote id={task} className="pr-3 pb-2 pl-9.5" />
      <Deliverables files={files} className="pr-3 pb-2 pl-9.5" />
    </Line>
  );
}

export const hasNews = ({ finished, setbacks, missed }: Happenings): boolean =>
  finished.length + setbacks.length + missed.length > 0;

/** What failed, was missed or finished since the person last looked, and what it all cost. */
export function Digest({ digest }: { digest: Happenings }): ReactNode {
  const { since, until, finished, finishedCount, setbacks, missed, spending } = digest;
  const tokens = amountText('tokens', spending.inputTokens + spending.outputTokens);
  return (
    <section aria-label={t('news')} className="space-y-2">
      <div className="flex items-center gap-2">
        <div className="flex-1">
          <h2 className="caption">{since ? t('since', { time: formatTime(since) }) : t('news')}</h2>
          <p className="text-xs text-dim">
            {t('totals', { count: finishedCount, tokens, cost: costText(spending) })}
          </p>
        </div>
        <Button icon={Check} onClick={() => void perform('inbox.markSeen', { until })}>
          {t('markSeen')}
        </Button>
      </div>
      <ul className="divide-y overflow-hidden rounded-lg border bg-card">
        <Gradually step={10}>
          {setbacks.map(({ task, title, phrase, count, status, at }) => (
            <Line
              key={`setback ${task}`}
              icon={TriangleAlert}
              color="text-attention"
              title={title}
              detail={say(phrase)}
              facts={[t('setbacks', { count }), status === 'done' ? t('recovered') : null, formatTime(at)]}
              to={{ screen: 'board', task }}
            />
          ))}
        </Gradually>
        {missed.map(({ schedule, name, count, at }) => (
          <Line
            key={schedule}
            icon={CalendarX}
            color="text-attention"
            title={name}
            detail={t('missed', { count })}
            facts={[formatTime(at)]}
            to={{ screen: 'schedules' }}
          />
        ))}
        <Gradually step={10}>
          {finished.map((it) => (
            <Finished key={it.task} {...it} />
          ))}
        </Gradually>
      </ul>
    </section>
  );
}
