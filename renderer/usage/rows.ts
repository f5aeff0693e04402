// A usage report's rows, in the words and the order in which they are shown.
import type { Grouping, UsageRow } from '#shared/api/usage.ts';
import type { Goal } from '#shared/goals.ts';
import { nameOf } from '../team/Agent.tsx';
import { formatDay } from '../ui/format.ts';
import { t } from './strings.ts';

const NOTHING = { calls: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: null, unpricedCalls: 0 };

/** The rows add up to the total, so a goal's has only what its lead spent, and says so. */
export function labelled(row: UsageRow, by: Grouping, goals: Goal[]): UsageRow {
  if (goals.some(({ id }) => id === row.key)) return { ...row, label: t('leadPart', { title: row.label }) };
  // With a time and no zone, a date is read as a local one.
  if (by === 'day') return { ...row, label: formatDay(new Date(`${row.key}T12:00`)) };
  return { ...row, label: by === 'agent' ? nameOf(row.key) : row.label || t('chats') };
}

/** A labelled row for each of the last days, so that a quiet one is a gap in the chart. */
export const everyDay = (rows: UsageRow[], days: number): UsageRow[] =>
  Array.from({ length: days }, (_, index) => {
    const date = new Date();
    date.setDate(date.getDate() - days + 1 + index);
    const label = formatDay(date);
    return rows.find((row) => row.label === label) ?? { ...NOTHING, key: label, label };
  });
