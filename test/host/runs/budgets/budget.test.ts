import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { fakeClock } from '#test/support/clock.ts';
import { calls, done, inTurn, makeHome, shell, startTeam } from '#test/support/team.ts';

const usage = { inputTokens: 4000, outputTokens: 1000 };
const endless: Script = ({ step }) => ({ ...shell(`echo ${step}`), usage });
/** Each of its three calls takes 5,000 tokens. */
const threeCalls = inTurn(endless, endless, { ...done(), usage });
const teamCap = (yaml: string) => ({ config: { default: `budget: { ${yaml} }` } });

test.each([
  ['tokens', 'daily_tokens: 300000', 5000, 300_000],
  ['money', 'daily_cost: 3', 0.05, 3],
])('eight parallel runs stay within five per cent of a cap in %s', async (_, cap, each, limit) => {
  let inFlight = 0;
  const overlapped = Promise.withResolvers<void>();
  const team = await startTeam(async (request) => {
    // Holds the second wave until calls overlap, so that the runs really are parallel.
    if (request.step === 1 && ++inFlight === 4) overlapped.resolve();
    if (request.step === 1) await overlapped.promise;
    return { ...shell(`echo ${request.step}`), usage: { ...usage, cost: 0.05 } };
  }, teamCap(cap));
  const ids = await Promise.all(Array.from({ length: 8 }, () => team.create()));
  for (const id of ids) await team.until(id, 'blocked');

  expect(Math.abs((team.requests.length * each) / limit - 1)).toBeLessThanOrEqual(0.05);
  expect((await team.call('inbox.list', {})).map(({ kind }) => kind)).toEqual(ids.map(() => 'budget'));
  expect((await team.show(await team.create())).task.waiting?.kind).toBe('budget');
});

test('a task parks at its cap with a shortened last reply, and a top-up resumes it', async () => {
  const { cli, createByCommand, until, call, requests } = await startTeam(threeCalls);
  const id = await createByCommand('--max-tokens', '12k');
  expect((await until(id, 'blocked')).task.waiting?.message).toContain('10,000 of 12,000 tokens');
  expect(requests[1]!.body).toMatchObject({ max_tokens: expect.toSatisfy((most) => most < 3000) });

  const [item] = await call('inbox.list', {});
  expect(await cli.refusal(['inbox', 'answer', item!.id, 'go'])).toContain('troupe inbox topup');
  expect(await cli.refusal(['inbox', 'topup', item!.id, '$2'])).toContain('in tokens, not dollars');
  await cli.text(['inbox', 'topup', item!.id, '10,000']);
  await until(id, 'done');
  expect(requests).toHaveLength(3);
});

test('a task’s cap covers its review, its subagents and the cards that it creates', async () => {
  const parent = inTurn(
    calls('kanban_create', { title: 'Offspring', assignee: 'bob' }),
    calls('delegate_task', { goal: 'Help' }),
    done(),
  );
  const team = await startTeam(
    async (request) => {
      const isChild = !request.tools.includes('kanban_complete');
      const turn = isChild
        ? { text: 'Helped' }
        : await (request.key === 'key-of-ada' ? parent(request) : done());
      return { ...(turn as object), usage };
    },
    { agents: ['ada', 'bob'] },
  );
  const id = await team.create({ reviewer: 'bob', maxTokens: 1_000_000 });
  await team.until(id, 'done');
  await expect.poll(() => team.call('board.state', {})).toMatchObject({ open: 0 });
  expect(await team.call('task.list', {})).toHaveLength(2);
  const { caps } = await team.call('budget.state', { task: id });
  expect(caps.filter(({ scope }) => scope === 'task')).toMatchObject([
    { of: id, spent: team.requests.length * 5000 },
  ]);
});

test('an agent’s daily cap parks its chat, leaves the others alone, and renews the next day', async () => {
  const home = await makeHome(inTurn(endless, { text: 'Answered', usage }), {
    agents: ['ada', 'bob'],
    config: { ada: 'budget: { daily_tokens: 7000 }' },
  });
  const today = await home.attach();
  const { session } = await today.chat('Hello');
  expect(session.state).toBe('waiting');
  expect((await today.chat('Hello', { profile: 'bob' })).reply).toBe('Answered');
  await today.close();

  fakeClock({ toFake: ['Date'], now: Date.now() + 25 * 3_600_000, shouldAdvanceTime: true });
  const tomorrow = await home.attach();
  await expect.poll(() => tomorrow.call('inbox.list', {})).toEqual([]);
  expect((await tomorrow.call('chat.wait', { profile: 'ada', session: session.id })).reply).toBe('Answered');
});

test('a cap holds a server that reports no usage, and counts a reply that broke off', async () => {
  const call = (step: number) => ({ index: 0, id: `c${step}`, function: { name: 'todo', arguments: '{}' } });
  const team = await startTeam(({ step }) =>
    team.requests.length === 1
      ? { text: 'Half a', fault: 'reset' }
      : { chunks: [{ choices: [{ delta: { tool_calls: [call(step)] }, finish_reason: 'tool_calls' }] }] },
  );
  await team.until(await team.create({ maxTokens: 9000 }), 'blocked');
  expect(await team.call('inbox.list', {})).toMatchObject([{ kind: 'budget' }]);
  expect((await team.call('usage.report', { by: 'day', days: 1 })).total.calls).toBe(team.requests.length);
});

test('a renamed agent keeps what it has spent today, and its top-up', async () => {
  const team = await startTeam(threeCalls, { config: { ada: 'budget: { daily_tokens: 7000 }' } });
  const id = await team.create();
  await team.until(id, 'blocked');
  await team.call('inbox.topUp', { id: (await team.call('inbox.list', {}))[0]!.id, amount: 50_000 });
  await team.until(id, 'done');
  await team.cli.text(['profile', 'rename', 'ada', 'eve']);
  const { caps } = await team.call('budget.state', { profile: 'eve' });
  expect(caps.filter(({ scope }) => scope === 'agent')).toMatchObject([
    { of: 'eve', spent: 15_000, limit: 57_000 },
  ]);
});

test('a cap in money on a model with no known price says that it cannot hold', async () => {
  const { cli } = await makeHome(() => done());
  const { status, stderr } = await cli.run([
    'kanban',
    'create',
    'Job',
    '--assignee',
    'ada',
    '--max-cost',
    '$2',
  ]);
  expect({ status, stderr }).toEqual({
    status: 0,
    stderr: expect.stringContaining('No price is known for scripted'),
  });
});
