import type { Command } from 'commander';
import type { Task } from '#shared/board.ts';
import { action, type Cli } from '../action.ts';
import { standing } from './text.ts';

/** The action of a verb that changes one card, and then says where it stands. */
export const change = <Args extends unknown[]>(
  verb: (cli: Cli, ...args: Args) => Promise<Task>,
): ((this: Command, ...args: Args) => Promise<void>) =>
  action(async (cli, ...args: Args) => {
    const task = await verb(cli, ...args);
    cli.print(task, standing(task));
  });
