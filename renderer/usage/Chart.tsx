import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Legend, Tooltip, XAxis, YAxis } from 'recharts';
import type { UsageRow } from '#shared/api/usage.ts';
import type { Unit } from '#shared/budget.ts';
import { shortened } from '#shared/text.ts';
import { language } from '../i18n.ts';
import { formatCost, formatCount } from '../ui/format.ts';
import { t } from './strings.ts';

const SERIES = {
  tokens: [
    ['fresh', 'accent', (row: UsageRow): number => row.inputTokens - row.cachedTokens],
    ['cached', 'good', (row: UsageRow): number => row.cachedTokens],
    ['output', 'attention', (row: UsageRow): number => row.outputTokens],
  ],
  cost: [['cost', 'accent', (row: UsageRow): number | null => row.cost]],
} as const;

/** A tick is a round number, which must not be rounded further. */
const formatTick = (count: number): string =>
  count.toLocaleString(language(), { notation: 'compact', maximumSignificantDigits: 3 });

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-dim)', fontSize: 11 } };
const LONGEST_LABEL = 24;

const tickOf = (label: string): string => shortened(label, LONGEST_LABEL);

interface ChartProps {
  rows: UsageRow[];
  unit: Unit;
  /** The bars run from left to right, which leaves room for a name beside each. */
  across: boolean;
}

/** The table under it holds the same figures, so a screen reader skips this. */
export function Chart({ rows, unit, across }: ChartProps): ReactNode {
  const format = unit === 'cost' ? formatCost : formatCount;
  const names = { ...AXIS, type: 'category', dataKey: 'label', tickFormatter: tickOf } as const;
  const amounts = {
    ...AXIS,
    type: 'number',
    tickFormatter: unit === 'cost' ? formatCost : formatTick,
  } as const;
  return (
    <BarChart
      responsive
      accessibilityLayer={false}
      data={rows}
      layout={across ? 'vertical' : 'horizontal'}
      maxBarSize={across ? 20 : 40}
      className="h-64 w-full"
      aria-hidden
    >
      <CartesianGrid vertical={across} horizontal={!across} stroke="var(--color-line)" />
      {across ? <XAxis {...amounts} /> : <XAxis {...names} minTickGap={24} />}
      {across ? <YAxis {...names} width="auto" interval={0} /> : <YAxis {...amounts} width={56} />}
      <Tooltip
        cursor={{ fill: 'var(--color-well)', stroke: 'none' }}
        separator=" "
        itemSorter={() => 0}
        contentStyle={{ background: 'var(--color-card)', borderColor: 'var(--color-line)', borderRadius: 7 }}
        formatter={(value) => format(Number(value))}
      />
      <Legend iconSize={8} iconType="circle" itemSorter={null} />
      {SERIES[unit].map(([name, color, value]) => (
        <Bar
          key={name}
          name={t(name)}
          dataKey={value}
          stackId="all"
          fill={`var(--color-${color})`}
          isAnimationActive={false}
        />
      ))}
    </BarChart>
  );
}
