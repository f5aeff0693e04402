import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asTold, folderWith, repositoryWith, textsIn, told } from '#test/support/folders.ts';
import { mergeNow } from '#test/support/merge-now.ts';
import { agentOf, calls, done, inTurn, shell, startTeam } from '#test/support/team.ts';

test('a child’s worktree starts from its parents’ results, a reviewer works in it, and Merge brings it all home', async () => {
  const { path, git } = repositoryWith({ base: '0\n' });
  folderWith({ '.git/hooks/post-merge': '#!/bin/sh\ntouch hook-ran', draft: 'uncommitted' }, path);
  chmodSync(join(path, '.git/hooks/post-merge'), 0o755);
  const team = await startTeam(asTold, { agents: ['ada', 'bob'] });
  const workspace = `worktree:${path}`;
  const parents = [
    await team.create({ ...told('echo 1 > one'), workspace }),
    await team.create({ ...told('git checkout -qb aside; echo 2 > two'), workspace }),
  ];
  const id = await team.create({ ...told('cat one two > sum; pwd'), workspace, parents, reviewer: 'bob' });
  await expect(mergeNow(team.call, id)).rejects.toThrow('is not done yet');

  const { task, runs } = await team.until(id, 'done');
  expect(runs.map(({ profile, summary }) => [profile, summary])).toEqual([
    ['ada', task.workspace],
    ['bob', task.workspace],
  ]);
  expect(textsIn(path)).toEqual({ base: '0\n', draft: 'uncommitted' });
  expect((await team.call('task.receipt', { id })).files).toMatchObject([
    { path: 'one' },
    { path: 'sum' },
    { path: 'two' },
  ]);

  expect(await mergeNow(team.call, id)).toEqual({ branch: `troupe/${id}`, into: 'main' });
  expect(textsIn(path)).toEqual({ base: '0\n', draft: 'uncommitted', one: '1\n', two: '2\n', sum: '1\n2\n' });
  await expect(team.call('task.undo', { id })).rejects.toThrow('has been merged into main');

  expect((await team.call('task.clean', { id })).removed).toEqual([task.workspace]);
  expect(git('branch', '--list', `troupe/${id}`)).toBe('');
});

test('a clean-up keeps a branch that is not merged', async () => {
  const { path, git } = repositoryWith({ a: 'base\n' });
  const team = await startTeam(asTold);
  const id = await team.create({ ...told('echo agent > a; touch b'), workspace: `worktree:${path}` });
  const { task } = await team.until(id, 'done');

  await team.call('task.clean', { id });
  expect(existsSync(task.workspace!)).toBe(false);
  expect(git('show', `troupe/${id}:a`)).toBe('agent');
});

test('an agent is told when its parents conflict, and a worktree that was deleted by hand comes back', async () => {
  const { path } = repositoryWith({ a: 'base\n' });
  const team = await startTeam(
    (request) => (agentOf(request) === 'bob' ? inTurn(shell('echo both > a'), done()) : asTold)(request),
    {
      agents: ['ada', 'bob'],
    },
  );
  const workspace = `worktree:${path}`;
  const parents = await Promise.all(
    ['x', 'y'].map((text) => team.create({ ...told(`echo ${text} > a`), workspace })),
  );
  await team.until(await team.create({ workspace, parents, assignee: 'bob' }), 'done');
  expect(team.requests.at(-1)!.messages[0]!.text).toContain('stopped at a conflict in: a. Resolve it first.');

  const id = parents[0]!;
  const { task } = await team.show(id);
  rmSync(task.workspace!, { recursive: true });
  await team.call('task.reopen', { id });
  await team.until(id, 'done');
  expect(textsIn(task.workspace!)).toEqual({ a: 'x\n' });

  await expect(team.create({ workspace: `worktree:${folderWith({})}` })).rejects.toThrow(
    'is not a git repository',
  );
});

test('a child that has begun gets the new work of a parent that was reopened, and keeps its own', async () => {
  const { path } = repositoryWith({ base: '0\n' });
  const ask = calls('kanban_block', { reason: 'The parent is wrong.' });
  const scripts = {
    ada: inTurn(shell('echo wrong > theirs'), done(), shell('echo right > theirs'), done()),
    bob: inTurn(shell('echo begun > own'), ask, done()),
  };
  const team = await startTeam((request) => scripts[agentOf(request) as 'ada'](request), {
    agents: ['ada', 'bob'],
  });
  const workspace = `worktree:${path}`;
  const parent = await team.create({ workspace });
  const id = await team.create({ workspace, parents: [parent], assignee: 'bob' });
  await team.until(id, 'blocked');
  await team.call('task.reopen', { id: parent });
  await team.call('task.unblock', { id });

  const { task } = await team.until(id, 'done');
  expect(textsIn(task.workspace!)).toEqual({ base: '0\n', theirs: 'right\n', own: 'begun\n' });
  expect((await team.call('task.receipt', { id })).files).toMatchObject([
    { path: 'own' },
    { path: 'theirs' },
  ]);
});
