import { type Command, Option } from 'commander';
import type { Params } from '#shared/api/index.ts';
import { parseAmount } from '#shared/budget.ts';
import { type Digest, type InboxItem, nextStep } from '#shared/inbox.ts';
import { action, type Cli } from './action.ts';
import { answerText, endOfTurn } from './chat/turn.ts';
import { seeMerged } from './kanban/merge.ts';
import { amount } from './option-values.ts';
import { indent, localTime, table } from './output.ts';
import { questionText } from './question.ts';
import { costText } from './spending.ts';

function itemText(item: InboxItem): string {
  const heading = [item.id, item.kind, item.profile, item.task, localTime(item.createdAt)];
  return `${heading.filter(Boolean).join('  ')}\n${indent(`${questionText(item)}\n${nextStep(item)}`)}`;
}

function digestText({ finished, finishedCount, setbacks, missed, spending }: Digest): string {
  const rows = [
    ...setbacks.map(({ task, title, outcome, error }) => [outcome, task, `${title}: ${error}`]),
    ...missed.map(({ schedule, name, count }) => ['missed', schedule, `${name}: ${count}`]),
    ...finished.map(({ task, title }) => ['done', task, title]),
  ];
  const tokens = spending.inputTokens + spending.outputTokens;
  return `${table(rows)}\n${finishedCount} done. Tokens: ${tokens}. Cost: ${costText(spending)}.`.trim();
}

/** Says what came of settling an item. A chat goes on at once, and this command may be the only host that it has. */
async function seeThrough(cli: Cli, item: InboxItem, verb: string): Promise<void> {
  const { id, task, profile, session } = item;
  if (item.kind === 'proposal') return cli.print(item, verb === 'Denied' ? `Dropped ${id}.` : 'Saved.');
  if (item.kind === 'merge' && verb === 'Denied')
    return cli.print(item, `Discarded ${item.detail.tasks.join(', ')}.`);
  if (task === null && profile !== null && session !== null) {
    const end = await endOfTurn(cli, { profile, session });
    return cli.print({ ...item, reply: end.reply }, answerText(end));
  }
  const { dispatching } = await cli.call('home.status', {});
  cli.print(item, `${verb} ${id}.${dispatching ? '' : ' Its task goes on at the next `troupe kanban run`.'}`);
}

export function addInboxCommands(program: Command): void {
  const inbox = program.command('inbox').description('what waits for you');

  inbox
    .command('list')
    .description('list it, with what frees the most work first')
    .action(
      action(async (cli) => {
        const items = await cli.call('inbox.list', {});
        cli.print(items, items.map(itemText).join('\n\n') || 'Nothing waits for you.');
      }),
    );

  inbox
    .command('approve <id>')
    .description('allow a risky action once, approve work that waits for your review, or merge it')
    .option('--always', 'and do not ask about the same action again')
    .addOption(
      new Option(
        '--paths',
        'allow the paths that it names from now on, and run it inside the sandbox',
      ).conflicts('always'),
    )
    .addOption(
      new Option('--project-paths', 'the same, for every agent in its project and nowhere else').conflicts([
        'always',
        'paths',
      ]),
    )
    .action(
      action(
        async (cli, id: string, { always, paths, projectPaths }: Omit<Params<'inbox.approve'>, 'id'>) => {
          const item = await cli.call('inbox.approve', { id, always, paths, projectPaths });
          if (item.kind === 'approval') await seeThrough(cli, item, 'Approved');
          else if (item.kind === 'merge') cli.print(item, (await seeMerged(cli, item.detail.tasks)).text);
          else cli.print(item, `Approved ${id}.`);
        },
      ),
    );

  inbox
    .command('deny <id> [note]')
    .description('refuse a risky action, whose agent reads the note and goes on; or discard unmerged work')
    .action(
      action(async (cli, id: string, note: string | undefined) =>
        seeThrough(cli, await cli.call('inbox.deny', { id, note }), 'Denied'),
      ),
    );

  inbox
    .command('digest')
    .description('what finished, failed or was missed since you last looked, and what it cost')
    .option('--seen', 'and mark it as seen')
    .action(
      action(async (cli, { seen }: { seen?: boolean }) => {
        const digest = await cli.call('inbox.digest', {});
        if (seen) await cli.call('inbox.markSeen', { until: digest.until });
        cli.print(digest, digestText(digest));
      }),
    );

  inbox
    .command('topup <id>')
    .argument('<amount>', 'dollars or tokens, as the cap is', (text) => ({ text, value: amount(text) }))
    .description('raise a spent budget, so that its work goes on')
    .action(
      action(async (cli, id: string, { text, value }: { text: string; value: number }) => {
        const item = (await cli.call('inbox.list', {})).find((it) => it.id === id);
        if (item?.kind === 'budget' && !parseAmount(text, item.detail.cap.unit))
          throw new Error('This budget is in tokens, not dollars. Give a number such as 200k.');
        await seeThrough(cli, await cli.call('inbox.topUp', { id, amount: value }), 'Topped up');
      }),
    );

  inbox
    .command('answer <id> <text>')
    .description('answer a question, so that its task or chat goes on')
    .action(
      action(async (cli, id: string, text: string) =>
        seeThrough(cli, await cli.call('inbox.answer', { id, text }), 'Answered'),
      ),
    );
}
