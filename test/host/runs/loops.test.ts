import { expect, test } from 'vitest';
import { done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

const warned = (team: Awaited<ReturnType<typeof startTeam>>) =>
  team.requests
    .filter((request) => lastText(request).includes('repeated the same calls'))
    .map(({ step }) => step);

test('a repeated call gets a warning, then parks the task with the evidence, and a note sets it going', async () => {
  const team = await startTeam((request) =>
    lastText(request).includes('Give up') ? done() : shell('echo no such thing'),
  );
  const id = await team.create();
  const { task } = await team.until(id, 'blocked');
  expect(task.waiting?.message).toContain(
    '5 times with the same result:\nterminal echo no such thing → no such thing',
  );
  expect(warned(team)).toEqual([3]);
  expect(team.requests).toHaveLength(5);
  await team.call('task.unblock', { id, note: 'Give up' });
  await team.until(id, 'done');
});

test('two calls that take turns are a loop too', async () => {
  const team = await startTeam(({ step }) => shell(`echo ${step % 2}`));
  await team.until(await team.create(), 'blocked');
  expect(team.requests).toHaveLength(10);
});

test('the same call with new results is no loop, but a run has only so many steps', async () => {
  const team = await startTeam(inTurn(shell('echo more >> log; cat log')), {
    config: { ada: 'agent: { max_turns: 7 }' },
  });
  const { task } = await team.until(await team.create(), 'blocked');
  expect(task.waiting?.message).toContain('after 7 steps');
  expect(warned(team)).toEqual([]);
  expect(await team.call('inbox.list', {})).toMatchObject([{ kind: 'failure' }]);
});
