import { plainDigits, withCommas } from './text.ts';

export type Unit = 'tokens' | 'cost';

/** One limit on spending, and how much of it is gone. Cost is in US dollars. */
export interface Cap {
  /** A task with all that it leads to, an agent's day, or the team's day. */
  scope: 'task' | 'agent' | 'team';
  /** The task's id or the agent's name; empty for the team. */
  of: string;
  /** The local date; null for a task's cap, which never renews. */
  day: string | null;
  unit: Unit;
  /** Set on a cap in tokens that counts only the calls with no known price. */
  unpriced?: true;
  /** With its top-ups. */
  limit: number;
  spent: number;
}

export type Limit = Pick<Cap, 'unit' | 'limit'>;

/** The cap once more, or as many times as it takes to pass what is spent, as after a cap was lowered. */
export function usualTopUp({ unit, limit, spent }: Pick<Cap, 'unit' | 'limit' | 'spent'>): number {
  const amount = limit && limit * Math.max(1, Math.floor(spent / limit));
  return unit === 'cost' ? amount : Math.ceil(amount);
}

/** The team's daily caps where the home sets none. The one in tokens counts only calls with no known price. */
export const DEFAULT_DAILY_CAPS: Record<Unit, number> = { cost: 10, tokens: 10_000_000 };

/** In place of a daily cap's amount: there is no such cap. */
export const NO_CAP = 'none';

export const UNITS = ['cost', 'tokens'] as const;

const EXPONENTS: Record<string, number> = { k: 3, m: 6, 万: 4 };

/** Reads `5`, `$2.50`, `1,000.50`, `200k` or `50万`. Dollars are no amount of tokens. */
export function parseAmount(text: string, unit?: Unit): number | undefined {
  const typed = plainDigits(text).toLowerCase();
  if (unit === 'tokens' && typed.includes('$')) return undefined;
  const [, digits, multiple = ''] =
    /^\$?\s*(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+)\s*([km万]?)$/.exec(typed) ?? [];
  const amount = Number(`${digits?.replaceAll(',', '')}e${EXPONENTS[multiple] ?? 0}`);
  return amount > 0 && amount <= Number.MAX_SAFE_INTEGER ? amount : undefined;
}

export const parseCap = (text: string, unit: Unit): number | typeof NO_CAP | undefined =>
  /^(none|off|unlimited|不限)$/i.test(text.trim()) ? NO_CAP : parseAmount(text, unit);

/** "$2.50", with more digits for less than a cent; or "12,000", to which the caller adds its word for tokens. */
export const formatAmount = (unit: Unit, amount: number): string =>
  unit === 'cost'
    ? `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`
    : withCommas(Math.round(amount));
