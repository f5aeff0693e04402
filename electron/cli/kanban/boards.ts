import type { Command } from 'commander';
import { action } from '../action.ts';
import { table } from '../output.ts';

export function addBoardsCommands(kanban: Command): void {
  const boards = kanban.command('boards').description('list, create, rename or remove boards');

  boards
    .command('list', { isDefault: true })
    .description('list them, with their open tasks')
    .action(
      action(async (cli) => {
        const list = await cli.call('board.list', {});
        const rows = list.map(({ slug, open, name }) => [slug, `${open}`, name]);
        cli.print(list, table([['BOARD', 'OPEN', 'NAME'], ...rows]));
      }),
    );

  boards
    .command('create <slug>')
    .description('make one')
    .option('--name <text>', 'what the app calls it')
    .action(
      action(async (cli, slug: string, { name = slug }: { name?: string }) => {
        const board = await cli.call('board.create', { slug, name });
        cli.print(board, `Made the board ${slug}. Use it with: troupe kanban --board ${slug} create TITLE`);
      }),
    );

  boards
    .command('rename <slug> <name>')
    .description('change what the app calls it')
    .action(
      action(async (cli, slug: string, name: string) => {
        cli.print(await cli.call('board.rename', { slug, name }), `The board ${slug} is now called ${name}.`);
      }),
    );

  boards
    .command('remove <slug>')
    .description('remove one that has no open task')
    .action(
      action(async (cli, slug: string) => {
        await cli.call('board.remove', { slug });
        cli.print({ slug }, `Removed the board ${slug}. Its tasks are in the default board’s archive.`);
      }),
    );
}
