import type { Command } from 'commander';
import { action } from '../action.ts';
import { workBoard } from './run.ts';

export function addBoardCommands(kanban: Command): void {
  kanban
    .command('run')
    .description('work the board until nothing can move without a person')
    .action(action(workBoard, 'kanban-run'));

  kanban
    .command('pause')
    .description('start no new runs')
    .action(
      action(async (cli) => {
        const state = await cli.call('board.pause', { paused: true });
        cli.print(state, 'The board is paused: running tasks finish, and no other starts.');
      }),
    );

  kanban
    .command('resume')
    .description('undo a pause')
    .action(
      action(async (cli) => {
        cli.print(await cli.call('board.pause', { paused: false }), 'The board is no longer paused.');
      }),
    );

  kanban
    .command('init')
    .description('make the board, or the one named with --board, if it is not there')
    .action(
      action(async (cli) => {
        const { home } = await cli.call('home.status', {});
        const slug = cli.namedBoard;
        if (slug !== undefined && !(await cli.call('board.list', {})).some((board) => board.slug === slug))
          await cli.call('board.create', { slug, name: slug });
        cli.print({ home, ...(await cli.call('board.state', {})) }, `The board is ready in ${home}.`);
      }),
    );
}
