import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Legend, Tooltip, XAxis, YAxis } from 'recharts';
import type { UsageRow } from '#shared/api/usage.ts';
import type { Unit } from '#shared/budget.ts';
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

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-dim)', fontSize: 11 } };
const LONGEST_LABEL = 14;

/** The table under it holds the same figures, so a screen reader skips this. */
export function Chart({ rows, unit }: { rows: UsageRow[]; unit: Unit }): ReactNode {
  const format = unit === 'cost' ? formatCost : formatCount;
  return (
    <BarChart
      responsive
      accessibilityLayer={false}
      data={rows}
      maxBarSize={40}
      className="h-56 w-full"
      aria-hidden
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        {...AXIS}
        dataKey="label"
        tickFormatter={(label: string) =>
          label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}…` : label
        }
      />
      <YAxis {...AXIS} width={56} tickFormatter={format} />
      <Tooltip
        cursor={{ fill: 'var(--color-well)' }}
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
