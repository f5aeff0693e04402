import type { Command } from 'commander';
import { action } from './action.ts';
import { localTime, oneLine, table } from './output.ts';
import { transcriptText } from './transcript.ts';

export function addSessionCommands(program: Command): void {
  const sessions = program.command('sessions').description('an agent’s stored chats and task runs');

  sessions
    .command('list')
    .description('list them, newest first')
    .action(
      action(async (cli) => {
        const profile = await cli.profile();
        const list = await cli.call('session.list', { profile });
        const rows = list.map((one) => [
          one.id,
          localTime(one.updatedAt),
          one.task ?? one.source,
          one.state,
          one.title,
        ]);
        cli.print(
          list,
          list.length > 0
            ? table([['ID', 'UPDATED', 'FROM', 'STATE', 'TITLE'], ...rows])
            : `${profile} has no sessions; start one with \`troupe -p ${profile} chat\`.`,
        );
      }),
    );

  sessions
    .command('show <session>')
    .description('print one, with its tool calls')
    .action(
      action(async (cli, id: string) => {
        const { session, messages, queued } = await cli.call('session.show', {
          profile: await cli.profile(),
          session: id,
        });
        const parts = [
          `${session.id}  ${oneLine(session.title)}`,
          transcriptText(session.profile, messages),
          session.error && `The last turn failed: ${session.error.en}`,
        ];
        cli.print({ ...session, messages, queued }, parts.filter(Boolean).join('\n\n'));
      }),
    );

  sessions
    .command('delete <session>')
    .description('delete one for good')
    .action(
      action(async (cli, id: string) => {
        await cli.call('session.delete', { profile: await cli.profile(), session: id });
        cli.print({ id }, `Deleted ${id}.`);
      }),
    );
}
