import type { Command } from 'commander';
import type { InboxItem } from '#shared/inbox.ts';
import { action } from './action.ts';
import { answerText, endOfTurn } from './chat/turn.ts';
import { indent, localTime } from './output.ts';
import { nextStep, questionText } from './question.ts';

function itemText(item: InboxItem): string {
  const heading = [item.id, item.kind, item.profile, item.task, localTime(item.createdAt)];
  return `${heading.filter(Boolean).join('  ')}\n${indent(`${questionText(item)}\n${nextStep(item)}`)}`;
}

export function addInboxCommands(program: Command): void {
  const inbox = program.command('inbox').description('what waits for you');

  inbox
    .command('list')
    .description('list it, oldest first')
    .action(
      action(async (cli) => {
        const items = await cli.call('inbox.list', {});
        cli.print(items, items.map(itemText).join('\n\n') || 'Nothing waits for you.');
      }),
    );

  inbox
    .command('approve <id>')
    .description('approve work that waits for your review')
    .action(
      action(async (cli, id: string) =>
        cli.print(await cli.call('inbox.approve', { id }), `Approved ${id}.`),
      ),
    );

  inbox
    .command('answer <id> <text>')
    .description('answer a question, so that its task or chat goes on')
    .action(
      action(async (cli, id: string, text: string) => {
        const item = await cli.call('inbox.answer', { id, text });
        const { task, profile, session } = item;
        if (task === null && profile !== null && session !== null) {
          // A chat goes on at once, and this command may be the only host that it has.
          const end = await endOfTurn(cli, { profile, session });
          cli.print({ ...item, reply: end.reply }, answerText(end));
        } else {
          const { dispatching } = await cli.call('home.status', {});
          cli.print(
            item,
            `Answered ${id}.${dispatching ? '' : ' Its task goes on at the next `troupe kanban run`.'}`,
          );
        }
      }),
    );
}
