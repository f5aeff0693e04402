// Another try at a chat's last reply, and the way back to an earlier one.
import type { Command } from 'commander';
import { action, type Cli } from '../action.ts';
import { listing, oneLine } from '../output.ts';
import { type Address, printTurn } from './turn.ts';

const addressOf = async (cli: Cli, session: string): Promise<Address> => ({
  profile: await cli.profile(),
  session,
});

async function replies(cli: Cli, session: string, { use }: { use?: string }): Promise<void> {
  const address = await addressOf(cli, session);
  const message = (await cli.call('session.show', address)).messages.findLast((it) => it.replaced?.length);
  const earlier = (message?.replaced ?? []).map(({ text }, index) => ({ number: index + 1, text }));
  if (use === undefined) {
    const rows = earlier.map(({ number, text }) => [String(number), oneLine(text)]);
    return cli.print(earlier, listing(['N', 'REPLY'], rows, `${session} has no earlier replies.`));
  }
  const chosen = earlier.find(({ number }) => String(number) === use);
  if (!message || !chosen) throw new Error(`${session} has no earlier reply ${use}.`);
  await cli.call('chat.useReply', { ...address, message: message.id, position: chosen.number - 1 });
  cli.print(chosen, chosen.text);
}

export function addReplyCommands(sessions: Command): void {
  sessions
    .command('retry <session> [note]')
    .description('have a chat’s agent answer again, and keep its last reply aside')
    .action(
      action(async (cli, session: string, note: string | undefined) => {
        const address = await addressOf(cli, session);
        await cli.call('chat.retry', { ...address, note });
        await printTurn(cli, address);
      }),
    );

  sessions
    .command('replies <session>')
    .description('list the replies that were kept aside')
    .option('--use <n>', 'go back to this one')
    .action(action(replies));

  sessions
    .command('continue <session>')
    .description('go on with a reply that was stopped or broke off')
    .action(
      action(async (cli, session: string) => {
        const address = await addressOf(cli, session);
        await cli.call('chat.goOn', address);
        await printTurn(cli, address);
      }),
    );
}
