import { ChartColumn, Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Grouping, GROUPINGS, type Spending, type UsageReport } from '#shared/api/usage.ts';
import type { Unit } from '#shared/budget.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { onDemand } from '../app/on-demand.tsx';
import { perform, useHostQuery } from '../host.ts';
import { navigate } from '../navigation.ts';
import { useProfileDetail } from '../profile/config.ts';
import { Button } from '../ui/Button.tsx';
import { download } from '../ui/download.ts';
import { formatCount } from '../ui/format.ts';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { Segmented } from '../ui/Tabs.tsx';
import { BudgetSettings } from './BudgetSettings.tsx';
import { everyDay, labelled } from './rows.ts';
import { t } from './strings.ts';
import { costText } from './words.ts';

const Chart = onDemand(async () => (await import('./Chart.tsx')).Chart);

const PERIODS = ['7', '30', '90'];
const MOST_BARS = 12;
const MOST_ROWS = 100;

const FIGURES = [
  ['cost', costText],
  ['tokens', (it: Spending): string => formatCount(it.inputTokens + it.outputTokens)],
  ['cacheHits', (it: Spending): string => `${Math.round((100 * it.cachedTokens) / (it.inputTokens || 1))}%`],
  ['calls', (it: Spending): string => formatCount(it.calls)],
] as const;

function Table({ rows, by }: { rows: UsageReport['rows']; by: Grouping }): ReactNode {
  return (
    <table className="w-full text-right whitespace-nowrap tabular-nums [&_:is(td,th)]:py-1.5">
      <thead className="text-xs text-dim">
        <tr>
          <th className="w-2/5 text-left font-normal">{t(by)}</th>
          {FIGURES.map(([name]) => (
            <th key={name} className="font-normal">
              {t(name)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.key} className="border-t">
            <th scope="row" className="max-w-0 truncate text-left font-normal">
              {by === 'task' && row.key ? (
                <button
                  type="button"
                  className="block max-w-full truncate hover:underline"
                  onClick={() => navigate({ screen: 'board', task: row.key })}
                >
                  {row.label}
                </button>
              ) : (
                row.label
              )}
            </th>
            {FIGURES.map(([name, text]) => (
              <td key={name}>{text(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Report({ report, by, days }: { report: UsageReport; by: Grouping; days: number }): ReactNode {
  const [unit, setUnit] = useState<Unit>('tokens');
  const { data: goals = [] } = useHostQuery('goal.list', {});
  if (report.total.calls === 0) return <Empty icon={ChartColumn} title={t('empty')} hint={t('emptyHint')} />;
  const rows = report.rows.map((row) => labelled(row, by, goals));
  return (
    <div className="space-y-4">
      <dl className="grid grid-cols-[repeat(4,1fr)] gap-3 whitespace-nowrap">
        {FIGURES.map(([name, text]) => (
          <div key={name} className="rounded-lg border bg-card p-3">
            <dt className="text-xs text-dim">{t(name)}</dt>
            <dd className="text-lg font-semibold">{text(report.total)}</dd>
          </div>
        ))}
      </dl>
      <Segmented
        aria-label={t('measure')}
        value={unit}
        options={(['tokens', 'cost'] as const).map((value) => ({ value, label: t(value) }))}
        onChange={setUnit}
      />
      <div className="h-64">
        <Chart
          rows={by === 'day' ? everyDay(rows, days) : rows.slice(0, MOST_BARS)}
          unit={unit}
          across={by !== 'day'}
        />
      </div>
      <Table rows={(by === 'day' ? rows.toReversed() : rows).slice(0, MOST_ROWS)} by={by} />
      {rows.length > MOST_ROWS && (
        <p className="text-xs text-dim">{t('more', { count: rows.length - MOST_ROWS })}</p>
      )}
    </div>
  );
}

async function exportCsv(days: number): Promise<void> {
  const text = await perform('usage.csv', { days });
  if (text) download('troupe-usage.csv', text);
}

export function UsageScreen(): ReactNode {
  const [period, setPeriod] = useState('30');
  const [by, setBy] = useState<Grouping>('day');
  const days = Number(period);
  const query = useHostQuery('usage.report', { days, by }, ['usage.changed']);
  const { data: team } = useProfileDetail(DEFAULT_PROFILE);
  return (
    <>
      <ScreenHeader title={t('title')}>
        <Segmented
          aria-label={t('by')}
          className="ml-2"
          value={by}
          options={GROUPINGS.map((value) => ({ value, label: t(value) }))}
          onChange={setBy}
        />
        <Segmented
          aria-label={t('period')}
          className="ml-auto"
          value={period}
          options={PERIODS.map((value) => ({ value, label: t('days', { days: value }) }))}
          onChange={setPeriod}
        />
        <Button icon={Download} onClick={() => void exportCsv(days)}>
          {t('export')}
        </Button>
      </ScreenHeader>
      <div className="overflow-y-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-8 p-5">
          <Loaded query={query}>{(report) => <Report report={report} by={by} days={days} />}</Loaded>
          {team && <BudgetSettings profile={team} />}
        </div>
      </div>
    </>
  );
}
