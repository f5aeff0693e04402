import { expect, test } from 'vitest';
import { calls, done, inTurn, startTeam } from '#test/support/team.ts';

test('what frees the most work comes first', async () => {
  const team = await startTeam(() => calls('clarify', { question: 'Which?' }));
  const lone = await team.create();
  await team.until(lone, 'blocked');
  const head = await team.create();
  await team.create({ parents: [await team.create({ parents: [head] })] });
  await team.until(head, 'blocked');
  expect(await team.call('inbox.list', {})).toMatchObject([
    { task: head, frees: 3 },
    { task: lone, frees: 1 },
  ]);
});

test('the digest tells what finished and failed, with its cost, until it is marked as seen', async () => {
  const priced = { ...done('All written'), usage: { inputTokens: 90, outputTokens: 10, cost: 0.25 } };
  let tries = 0;
  const team = await startTeam(
    inTurn(() => (tries++ === 0 ? { status: 400, body: { error: { message: 'Hiccup' } } } : priced)),
  );
  const task = await team.create();
  await team.until(task, 'done');
  await team.call('task.complete', { id: await team.create({ assignee: null }) });

  expect(await team.cli.json(['inbox', 'digest', '--seen'])).toMatchObject({
    finished: [{ task, summary: 'All written', cost: 0.25, tokens: 100 }],
    setbacks: [{ task, count: 1, status: 'done', error: expect.stringContaining('Hiccup') }],
    spending: { cost: 0.25 },
  });
  expect(await team.call('inbox.digest', {})).toMatchObject({
    finished: [],
    setbacks: [],
    spending: { calls: 0 },
  });
  expect(team.requests).toHaveLength(2);
});
