// The verbs of the merge queue. They work the queue themselves, and start no agent.
import type { Command } from 'commander';
import { type MergeDetail, notMerged } from '#shared/merge.ts';
import { action, type Cli } from '../action.ts';
import { indent, note } from '../output.ts';
import { change } from './change.ts';

function fail({ id, problem }: MergeDetail, named: boolean): void {
  note(`${named ? `${id}: ` : ''}${(problem?.reason ?? notMerged(id)).en}`);
  if (problem?.output) note(indent(problem.output));
  process.exitCode = 1;
}

/** Waits for queued tasks, and says on stderr why any was not merged. Gives the others, each with a line about it. */
export async function seeMerged(cli: Cli, ids: string[]): Promise<{ merged: MergeDetail[]; text: string }> {
  const merged: MergeDetail[] = [];
  for (const detail of await cli.call('merge.wait', { ids })) {
    const { status } = (await cli.call('task.show', { id: detail.id })).task;
    if (detail.merge ? detail.merge.state === 'merged' : detail.isEmpty) merged.push(detail);
    else fail(detail, ids.length > 1);
    if (detail.merge?.state === 'returned' && status !== 'done')
      note(`${detail.id} is back with its agent, and is merged once that has mended it.`);
  }
  const lines = merged.map(({ branch, into, isEmpty }) =>
    isEmpty ? `${branch} has nothing to merge.` : `Merged ${branch} into ${into}.`,
  );
  return { merged, text: lines.join('\n') };
}

async function merge(cli: Cli, ids: string[]): Promise<void> {
  await cli.call('merge.queue', { ids });
  const { merged, text } = await seeMerged(cli, ids);
  const results = merged.map(({ branch, into }) => ({ branch, into }));
  if (results.length > 0) cli.print(ids.length > 1 ? results : results[0], text);
}

async function revert(cli: Cli, id: string): Promise<void> {
  await cli.call('merge.revert', { id });
  for (const detail of await cli.call('merge.wait', { ids: [id] })) {
    const { branch, into } = detail;
    if (detail.merge?.state !== 'unmerged') fail(detail, false);
    else cli.print({ branch, into }, `Reverted ${branch} on ${into}. Its work stays on its branch.`);
  }
}

export function addMergeCommands(kanban: Command): void {
  kanban
    .command('merge <ids...>')
    .description('merge worktree tasks, once the combined result has passed its checks')
    .action(action(merge));
  kanban
    .command('revert <id>')
    .description('take back a merge, through the same checks')
    .action(action(revert));
  kanban
    .command('discard <id>')
    .description('archive a task without merging it; its branch stays')
    .action(change(({ call }, id: string) => call('merge.discard', { id })));
}
