import { z } from 'zod';
import type { Cap } from '../budget.ts';
import type { Phrase } from '../refusal.ts';
import { read } from './method.ts';

export const GROUPINGS = ['day', 'agent', 'model', 'task'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface Spending {
  calls: number;
  /** All input, cached or not. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** US dollars, of the calls with a known price. Null when none has one. */
  cost: number | null;
  unpricedCalls: number;
}

export interface UsageRow extends Spending {
  /** A date, an agent's name, a model's id, or a task's id; empty for what no task spent. */
  key: string;
  /** The task's title, or else the key. */
  label: string;
}

export interface UsageReport {
  total: Spending;
  /** Days in order; anything else with the most tokens first. */
  rows: UsageRow[];
}

export interface BudgetState {
  caps: Cap[];
  /** One for each model whose price is unknown, where a cap in money has none in tokens beside it. */
  warnings: Phrase[];
}

const filter = {
  /** Today counts as one. */
  days: z.int().min(1).max(36_500).default(30),
  profile: z.string().optional(),
};

export const usageApi = {
  'usage.report': read({ ...filter, by: z.enum(GROUPINGS).default('day') }).returns<UsageReport>(),
  /** One row for each day, agent, model and task. */
  'usage.csv': read(filter).returns<string>(),
  /** The caps over a task, or else today's over one agent, or else today's over anyone. */
  'budget.state': read({
    task: z.string().optional(),
    profile: z.string().optional(),
  }).returns<BudgetState>(),
};
