import type { Cli } from '../action.ts';

/** For a verb that would otherwise wait first, and meet a misspelt `--board` late or never. */
export async function requireNamedBoard({ call, namedBoard: board }: Cli): Promise<void> {
  if (board !== undefined) await call('task.list', { board, status: 'running' });
}
