// The budget options of a task or a goal.
import type { Command } from 'commander';
import type { Task } from '#shared/board.ts';
import type { Cli } from './action.ts';
import { amount } from './option-values.ts';
import { note } from './output.ts';

export const withCaps = (command: Command): Command =>
  command
    .option('--max-tokens <n>', 'its budget in tokens, such as 500k', amount)
    .option('--max-cost <usd>', 'its budget in US dollars', amount);

export async function warnOfCaps(call: Cli['call'], { id, maxCost }: Task): Promise<void> {
  if (maxCost === null) return;
  for (const { en } of (await call('budget.state', { task: id })).warnings) note(en);
}
