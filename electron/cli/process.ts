import type { Command } from 'commander';
import { action } from './action.ts';
import { listing, localTime, oneLine } from './output.ts';

export function addProcessCommands(program: Command): void {
  const processes = program.command('process').description('commands that agents run in the background');

  processes
    .command('list')
    .description('list the whole team’s, or with -p one agent’s')
    .action(
      action(async (cli) => {
        const list = await cli.call('process.list', { profile: cli.namedProfile });
        const rows = list.map((one) => [
          one.id,
          one.profile,
          one.task ?? one.session,
          localTime(one.startedAt),
          one.command,
        ]);
        cli.print(
          list,
          listing(['ID', 'AGENT', 'IN', 'STARTED', 'COMMAND'], rows, 'Nothing is running in the background.'),
        );
      }),
    );

  processes
    .command('stop <id>')
    .description('end one, with all that it started')
    .action(
      action(async (cli, id: string) => {
        const stopped = await cli.call('process.stop', { id });
        cli.print(stopped, `Stopped ${id}: ${oneLine(stopped.command)}`);
      }),
    );
}
