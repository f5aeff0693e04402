import { type Command, Option } from 'commander';
import { type Grouping, GROUPINGS, type Spending } from '#shared/api/usage.ts';
import { type Cap, formatAmount } from '#shared/budget.ts';
import { action, type Cli } from './action.ts';
import { wholeNumber } from './option-values.ts';
import { emit, table } from './output.ts';
import { costText } from './spending.ts';

function cellsOf(spending: Spending): string[] {
  const { calls, inputTokens, cachedTokens, outputTokens } = spending;
  const counts = [calls, inputTokens, cachedTokens, outputTokens].map((count) =>
    formatAmount('tokens', count),
  );
  return [...counts, costText(spending)];
}

const capText = ({ of, unit, unpriced, spent, limit }: Cap): string =>
  `Today’s cap of ${of || 'the team'}${unpriced ? ' on models with no known price' : ''}: ${formatAmount(unit, spent)} of ${formatAmount(unit, limit)}${unit === 'tokens' ? ' tokens' : ''} spent.`;

async function usage(
  cli: Cli,
  { by, days, csv }: { by: Grouping; days?: number; csv?: boolean },
): Promise<void> {
  const profile = cli.namedProfile;
  if (csv) return emit(await cli.call('usage.csv', { days, profile }));
  const { total, rows } = await cli.call('usage.report', { by, days, profile });
  const { caps, warnings } = await cli.call('budget.state', { profile });
  const lines = rows.map((row) => [[...new Set([row.key, row.label])].join(' ') || 'chats', ...cellsOf(row)]);
  const heading = [by.toUpperCase(), 'CALLS', 'INPUT', 'CACHED', 'OUTPUT', 'COST'];
  const notes = warnings.map(({ en }) => en);
  cli.print(
    { total, rows, caps, warnings: notes },
    [table([heading, ...lines, ['total', ...cellsOf(total)]]), ...caps.map(capText), ...notes].join('\n'),
  );
}

export function addUsageCommand(program: Command): void {
  program
    .command('usage')
    .description('tokens, cost and cache hits of the team, or of the agent named with -p')
    .addOption(new Option('--by <what>', 'one row for each').choices(GROUPINGS).default('day'))
    .option('--days <n>', 'how far back, counting today; the default is 30', wholeNumber)
    .addOption(new Option('--csv', 'print a row for each day, agent, model and task').conflicts('json'))
    .action(action(usage));
}
