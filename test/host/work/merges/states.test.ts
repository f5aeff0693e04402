import { expect, test } from 'vitest';
import { textsIn } from '#test/support/folders.ts';
import { mergingTeam } from '#test/support/merges.ts';

test('a card follows git through a merge, a squash and a rebase by hand, and back when they are taken off', async () => {
  const team = await mergingTeam();
  const id = await team.finished('echo 1 > x; git add x; git commit -qm One; echo 2 >> x');
  const branch = `troupe/${id}`;
  team.commit({ other: '' });
  const start = team.git('rev-parse', 'HEAD');
  const ways = {
    merge: () => team.git('merge', '--no-edit', branch),
    squash: () => [team.git('merge', '--squash', branch), team.commit()],
    'squash, then an edit': () => [ways.squash(), team.commit({ x: 'rewritten\n' })],
    rebase: () => [team.git('cherry-pick', `..${branch}`), team.commit({ x: 'rewritten\n' })],
  };
  for (const [way, byHand] of Object.entries(ways)) {
    expect([way, await team.stateOf(id), (await team.inbox()).length]).toEqual([way, 'unmerged', 1]);
    byHand();
    expect([way, (await team.show(id)).task.merge, await team.inbox()]).toEqual([
      way,
      { state: 'merged', into: 'main' },
      [],
    ]);
    team.git('reset', '-q', '--hard', start);
  }
});

test('a squash by hand can be reverted', async () => {
  const team = await mergingTeam();
  const id = await team.finished('touch x');
  team.git('merge', '--squash', `troupe/${id}`);
  team.commit();
  team.commit({ later: '' });
  await team.call('merge.revert', { id });
  await team.reaches(id, 'unmerged');
  expect(Object.keys(textsIn(team.path))).toEqual(['a', 'later']);
});

test('the Inbox merges or discards unmerged work, and has nothing for a task that changed nothing', async () => {
  const team = await mergingTeam();
  const [kept, dropped, idle] = await Promise.all([
    team.finished('touch x'),
    team.finished('touch y'),
    team.finished('true'),
  ]);
  const items = await team.inbox();
  expect([items.length, await team.stateOf(idle)]).toEqual([2, undefined]);
  const itemOn = (id: string) => items.find(({ task }) => task === id)!.id;
  await team.close();

  expect(await team.cli.text(['inbox', 'approve', itemOn(kept)])).toBe(`Merged troupe/${kept} into main.\n`);
  await team.cli.text(['inbox', 'deny', itemOn(dropped)]);
  expect(await team.cli.json(['inbox', 'list'])).toEqual([]);
  expect(await team.cli.json(['kanban', 'show', dropped])).toMatchObject({
    task: { status: 'archived', merge: null },
  });
  expect([Object.keys(textsIn(team.path)), team.git('ls-tree', '--name-only', `troupe/${dropped}`)]).toEqual([
    ['a', 'x'],
    'a\ny',
  ]);
});
