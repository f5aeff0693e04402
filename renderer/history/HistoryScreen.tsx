import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { TeamHistory } from '#shared/api/history.ts';
import { dayAfter, dayOf } from '#shared/days.ts';
import { useHostQuery } from '../host.ts';
import { language } from '../i18n.ts';
import { navigate } from '../navigation.ts';
import { nameOf, useAgents } from '../team/Agent.tsx';
import { Button } from '../ui/Button.tsx';
import { DayInput } from '../ui/DayInput.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Select } from '../ui/Select.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { formatSpending } from '../usage/words.ts';
import { t } from './strings.ts';
import { TaskLines } from './TaskLines.tsx';

const PAGE = 200;
/** No agent's name has a space. */
const EVERYONE = ' ';

type Range = { since: string; until: string };

const daysAgo = (first: number, last: number): Range => ({
  since: dayAfter(dayOf(), -first),
  until: dayAfter(dayOf(), -last),
});

const PERIODS = {
  today: () => daysAgo(0, 0),
  yesterday: () => daysAgo(1, 1),
  week: () => daysAgo(6, 0),
  /** Monday to Sunday. */
  lastWeek() {
    const sunday = new Date().getDay() || 7;
    return daysAgo(sunday + 6, sunday);
  },
  month: () => daysAgo(29, 0),
} satisfies Record<string, () => Range>;

type Period = keyof typeof PERIODS;

/** It outlives the screen, so that looking at a task loses nothing. */
const useChoice = create<{ choice: Period | Range }>(() => ({ choice: 'week' }));
const choose = (choice: Period | Range): void => useChoice.setState({ choice });

const headingOf = (time: number): string =>
  new Date(time).toLocaleDateString(language(), { dateStyle: 'full' });

function Days({ history, showMore }: { history: TeamHistory; showMore: () => void }): ReactNode {
  const { tasks, count, finishedCount: finished, spending } = history;
  if (count === 0 && spending.calls === 0)
    return <Empty icon={History} title={t('empty')} hint={t('emptyHint')} />;
  return (
    <div className="overflow-y-auto">
      <div className="mx-auto max-w-3xl space-y-5 p-5">
        <p role="status" className="rounded-lg bg-well p-3">
          {t('totals', { finished, others: count - finished, spent: formatSpending(spending) })}
        </p>
        {[...Map.groupBy(tasks, ({ at }) => headingOf(at))].map(([day, ofDay]) => (
          <TaskLines
            key={day}
            title={day}
            tasks={ofDay}
            facts={(task) => [
              nameOf(task.assignee),
              task.project,
              task.spending.calls > 0 ? formatSpending(task.spending) : null,
            ]}
          />
        ))}
        {count > tasks.length && (
          <Button onClick={showMore}>{t('earlier', { count: Math.min(PAGE, count - tasks.length) })}</Button>
        )}
      </div>
    </div>
  );
}

/** What the team did between any two days. */
export function HistoryScreen({ agent }: { agent?: string }): ReactNode {
  const { choice } = useChoice();
  const range = typeof choice === 'string' ? PERIODS[choice]() : choice;
  const subject = JSON.stringify([range, agent]);
  // The shorter list stays until the longer has loaded, so that the reader keeps their place.
  const [extended, extend] = useState<{ subject: string; shorter: TeamHistory }>();
  const shorter = extended?.subject === subject ? extended.shorter : undefined;
  const limit = (shorter?.tasks.length ?? 0) + PAGE;
  const query = useHostQuery('task.history', { ...range, assignee: agent, limit }, ['tasks.changed']);
  const agents = useAgents();
  const dayField = (end: keyof Range): ReactNode => (
    <DayInput label={t(end)} value={range[end]} onChange={(day) => choose({ ...range, [end]: day })} />
  );
  return (
    <>
      <ScreenHeader title={t('title')}>
        <Select
          aria-label={t('agent')}
          className="ml-auto w-36"
          value={agent ?? EVERYONE}
          options={[
            { value: EVERYONE, label: t('everyone') },
            ...agents.map((value) => ({ value, label: nameOf(value) })),
          ]}
          onChange={(value) => navigate({ screen: 'history', agent: value === EVERYONE ? undefined : value })}
        />
        <Select
          aria-label={t('period')}
          className="w-36"
          value={typeof choice === 'string' ? choice : 'custom'}
          options={[...(Object.keys(PERIODS) as Period[]), 'custom' as const].map((value) => ({
            value,
            label: t(value),
          }))}
          onChange={(value) => choose(value === 'custom' ? range : value)}
        />
        {dayField('since')}
        {dayField('until')}
      </ScreenHeader>
      <Loaded query={{ ...query, data: query.data ?? shorter }}>
        {(history) => <Days history={history} showMore={() => extend({ subject, shorter: history })} />}
      </Loaded>
    </>
  );
}
