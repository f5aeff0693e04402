import { expect, test, vi } from 'vitest';
import { fakeClock } from '#test/support/clock.ts';
import { agentOf, done, inTurn, shell, startTeam } from '#test/support/team.ts';

const limits = (yaml: string) => ({ config: { default: `kanban: { ${yaml} }` } });

test('an agent that only talks is reminded twice, and its last words end up on the card', async () => {
  const team = await startTeam(inTurn('One', 'Two', 'The answer is 42'), limits('failure_limit: 1'));
  const { task, runs, events } = await team.until(await team.create(), 'blocked');
  expect(team.requests).toHaveLength(3);
  const { setbacks } = await team.call('inbox.digest', {});
  for (const said of [runs[0], events.at(-1), setbacks[0]])
    expect(said?.phrase?.zh).toBe('ada 没有提交结果就停下了。它最后说：The answer is 42');
  expect(runs.map(({ outcome }) => outcome)).toEqual(['protocol_violation']);
  expect(task.waiting?.message).toContain('The answer is 42');
  expect(await team.call('inbox.list', {})).toMatchObject([{ kind: 'failure', task: task.id }]);
});

test('failures back off, and the limit blocks the card with the real cause', async () => {
  const refusal = { status: 400, body: { error: { message: 'Unknown model' } } };
  const team = await startTeam(() => refusal, limits('failure_limit: 2'));
  const { task, runs } = await team.until(await team.create(), 'blocked');
  expect(runs.map(({ outcome }) => outcome)).toEqual(['failed', 'failed']);
  expect(task.waiting?.message).toContain('Unknown model');
  expect(task.waiting?.next).toBe(`Try again with \`troupe kanban unblock ${task.id}\`.`);
  const shown = team.events.flatMap((event) => (event.type === 'tasks.changed' ? event.tasks : []));
  expect(shown.map(({ waiting }) => waiting?.kind)).toContain('backoff');
});

test('a rate limit is no failure, and holds every card on that key but no other', async () => {
  const limited = {
    status: 429,
    headers: { 'retry-after': '3600' },
    body: { error: { message: 'Slow down' } },
  };
  const team = await startTeam((request) => (agentOf(request) === 'ada' ? limited : done()), {
    agents: ['ada', 'bob'],
    ...limits('failure_limit: 1'),
  });
  const first = await team.create();
  await expect.poll(async () => (await team.show(first)).task.waiting?.kind).toBe('rate_limit');
  const second = await team.create();
  await team.until(await team.create({ assignee: 'bob' }), 'done');
  expect(await team.show(second)).toMatchObject({ task: { waiting: { kind: 'rate_limit' } }, runs: [] });
  expect((await team.show(first)).runs).toMatchObject([{ outcome: 'rate_limited' }]);
});

test('after an outage the work goes on by itself', async () => {
  let down = true;
  const outage = { status: 503, headers: { 'retry-after-ms': '20' }, body: { error: { message: 'Down' } } };
  const team = await startTeam(() => (down ? outage : done()), limits('failure_limit: 1'));
  const id = await team.create();
  await expect.poll(async () => (await team.show(id)).runs[0]?.outcome).toBe('rate_limited');
  down = false;
  expect((await team.until(id, 'done')).runs[0]!.error).toContain('Down');
});

test('a run that passes its time limit is ended with its command', async () => {
  const team = await startTeam(() => shell('sleep 600'), limits('failure_limit: 1'));
  const { runs } = await team.until(await team.create({ maxRuntime: 1 }), 'blocked');
  expect(runs).toMatchObject([{ outcome: 'timed_out', error: 'The run passed its time limit of 1s.' }]);
});

test('a model that keeps failing is told of in the Inbox once, until it answers', async () => {
  fakeClock({ toFake: ['Date'], shouldAdvanceTime: true });
  let down = true;
  const outage = {
    status: 500,
    headers: { 'retry-after': '6' },
    body: { error: { message: 'Out of memory' } },
  };
  const team = await startTeam(() => (down ? outage : done()));
  const id = await team.create();
  const itemsAfter = async (runs: number) => {
    vi.setSystemTime(Date.now() + 10_000);
    await team.call('task.comment', { id, body: 'Still there?' });
    await expect.poll(async () => (await team.show(id)).runs[runs - 1]?.endedAt).toBeTruthy();
    return team.call('inbox.list', {});
  };
  for (const runs of [1, 2, 3, 4]) expect(await itemsAfter(runs)).toEqual([]);
  const items = await itemsAfter(5);
  expect(items).toMatchObject([
    { kind: 'failure', message: expect.stringMatching(/5 times.*Out of memory/) },
  ]);
  expect(await itemsAfter(6)).toEqual(items);
  down = false;
  expect(await itemsAfter(7)).toEqual([]);
  await team.until(id, 'done');
});
