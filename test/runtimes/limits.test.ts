// What another vendor's agent spends, and the limits that it meets.
import { expect, test } from 'vitest';
import { agentOf, done, inTurn, shell } from '#test/support/team.ts';
import { startAcpTeam } from './acp-team.ts';

const usage = { inputTokens: 30_000, outputTokens: 10 };
const spentUntil = (time: number) => ({
  status: 429,
  body: { acp: { code: -32003, data: { resetsAt: new Date(time) } } },
});

test('under its own sign-in it is outside the team’s cap, and inside its own', async () => {
  const team = await startAcpTeam(inTurn({ ...shell('true'), usage }, done()), [], {
    default: 'budget: { daily_tokens: 20000 }',
  });
  await team.until(await team.create(), 'done');
  await team.set({ 'budget.daily_tokens': 50_000 });
  await team.until(await team.create(), 'blocked');
  expect(await team.item()).toMatchObject({ kind: 'budget' });
});

test('with an API key it counts against the team’s cap', async () => {
  const team = await startAcpTeam(inTurn({ ...shell('true'), usage }, done()), [], {
    default: 'budget: { daily_tokens: 20000 }',
  });
  await team.set({ 'runtime.env.ANTHROPIC_AUTH_TOKEN': 'planted' });
  await team.until(await team.create(), 'blocked');
  expect(await team.item()).toMatchObject({ kind: 'budget' });
});

test('a spent quota waits for its reset', async () => {
  const reset = Date.now() + 2 * 3600_000;
  const team = await startAcpTeam(() => spentUntil(reset));
  const id = await team.create();
  await expect.poll(async () => (await team.show(id)).runs[0]?.outcome).toBe('rate_limited');
  expect((await team.until(id, 'ready')).task.waiting).toMatchObject({ until: expect.closeTo(reset, -4) });
});

test('with a fallback agent, a spent quota hands the task to another runtime', async () => {
  const ada = inTurn(shell('echo half > work.txt'), spentUntil(Date.now() + 3600_000));
  const team = await startAcpTeam((request) => (agentOf(request) === 'ada' ? ada(request) : done()));
  await team.set({ fallback_agent: 'bob' });
  expect((await team.until(await team.create(), 'done')).task.assignee).toBe('bob');
  expect(team.requests.at(-1)!.raw).toContain('echo half > work.txt');
});

test('one that sits out a rate limit in silence has not stalled', async () => {
  const team = await startAcpTeam(() => ({ status: 429, body: {} }), ['waits-out'], {
    default: 'kanban: { stall_timeout: 4 }',
  });
  const id = await team.create();
  await expect.poll(async () => (await team.show(id)).runs[0]?.outcome).toBeTruthy();
  expect((await team.show(id)).runs[0]).toMatchObject({ outcome: 'rate_limited' });
});
