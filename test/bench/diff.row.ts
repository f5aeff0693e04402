import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { asTold, told } from '#test/support/folders.ts';
import { editAll, manyFiles, WORKSPACES } from './support/big-changes.ts';
import { compare, medians, timed } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { watchStalls } from './support/stalls.ts';

test('diff', async () => {
  const team = await startGateway(asTold);
  const { cli, create, until } = team;
  async function edited(workspace: string) {
    const id = await create({ ...told(editAll(25)), workspace });
    return (await until(id, 'done')).task;
  }
  for (const count of [500, 2000]) {
    const files = manyFiles(count);
    const [inWorktree, inFolder] = [
      await edited(WORKSPACES.worktree(files)),
      await edited(WORKSPACES.folder(files)),
    ];
    const diff = (id: string) => () =>
      timed(async () => expect((await cli.text(['kanban', 'diff', id])).match(/^@@ /gm)).toHaveLength(count));
    const range = ['-C', inWorktree.repository!, 'diff', `main...troupe/${inWorktree.id}`];
    const { start, git, worktree, folder } = await medians(5, {
      start: () => timed(() => cli.text(['kanban', 'boards'])),
      git: () => timed(() => execFileSync('git', range, { maxBuffer: Infinity })),
      worktree: diff(inWorktree.id),
      folder: diff(inFolder.id),
    });
    compare(`kanban diff of ${count} files: a worktree`, worktree - start, ['git diff', git], 3);
    compare('  a folder', folder - start, ['git diff', git], 3);
    const stalls = watchStalls(team);
    for (const { id } of [inWorktree, inFolder]) await stalls.during(diff(id));
    stalls.report();
  }
});
