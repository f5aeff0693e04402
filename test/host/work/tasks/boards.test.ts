import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { seedBoard } from '#test/bench/support/seed.ts';
import { done, inTurn, lastText, makeHome, shell, startTeam } from '#test/support/team.ts';

test('boards keep their cards and idempotency keys apart, and one team works them all', async () => {
  const team = await startTeam(
    inTurn(shell('echo $TROUPE_KANBAN_BOARD'), (request) => done(lastText(request))),
  );
  const { cli } = team;
  expect(await cli.refusal(['kanban', '--board', 'house', 'list'])).toContain('There is no board "house"');
  await cli.text(['kanban', 'boards', 'create', 'house']);

  const here = await team.create({ idempotencyKey: 'k' });
  const there = await team.create({ idempotencyKey: 'k', board: 'house' });
  expect(await team.create({ idempotencyKey: 'k', board: 'house' })).toBe(there);
  expect((await team.until(there, 'done')).task.summary).toContain('house');
  expect(await cli.json(['kanban', '--board', 'house', 'list'])).toMatchObject([{ id: there }]);
  expect(await cli.json(['kanban', 'list'])).toMatchObject([{ id: here }]);
  await expect(team.call('task.link', { parent: here, child: there })).rejects.toThrow('its own board');
});

test('a board is removed only when nothing on it is open, and its cards are kept', async () => {
  const team = await startTeam(() => done());
  const { slug } = await team.call('board.create', { name: '装修' });
  const id = await team.create({ board: slug, assignee: null });
  await expect(team.call('board.remove', { slug })).rejects.toThrow('“装修” still has open tasks');
  await team.call('task.complete', { id });
  await team.call('board.remove', { slug });
  expect((await team.show(id)).task).toMatchObject({ board: 'default', status: 'archived' });
  expect(await team.call('board.list', {})).toEqual([{ slug: 'default', name: 'Default', open: 0 }]);
});

test('a long list has what changed while it was made', async () => {
  const home = await makeHome(() => done());
  seedBoard(home, 1500);
  const { call, create } = await home.attach('command');
  const [first, second] = await call('task.list', {});
  const listing = call('task.list', {});
  await setImmediate();
  const [, , added] = await Promise.all([
    call('task.edit', { id: first!.id, title: 'Renamed' }),
    call('task.archive', { id: second!.id }),
    create({ assignee: null }),
  ]);
  const tasks = await listing;
  expect([tasks.length, tasks[0]!.title, tasks.at(-1)!.id]).toEqual([1500, 'Renamed', added]);
  expect(tasks).toEqual(await call('task.list', {}));
});
