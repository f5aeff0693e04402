// What a chat says of itself while it works, and when it has ended.
import { expect, test } from 'vitest';
import type { HostClient } from '#shared/api/index.ts';
import { PERSON } from '#shared/profile.ts';
import { agentOf, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

const profile = 'ada';

const doingOf = async ({ call }: Pick<HostClient, 'call'>) =>
  (await call('activity.list', {})).find((it) => it.profile === profile)?.doing;

async function firstResult({ call }: Pick<HostClient, 'call'>, session: string) {
  const [, reply] = (await call('session.show', { profile, session })).messages;
  return reply?.role === 'assistant' && reply.calls[0]!.result;
}

/** Bob's call never ends, under a cap that has room for one guess at an unknown price and not for two. */
async function behindBob() {
  const team = await startTeam((request) => (agentOf(request) === 'bob' ? { fault: 'hang' } : 'Hello.'), {
    agents: ['ada', 'bob'],
    config: { default: 'budget: { daily_cost: 0.5 }' },
  });
  await team.create({ assignee: 'bob' });
  await expect.poll(() => team.requests).toHaveLength(1);
  return team;
}

test('a chat does not wait on another agent’s call for want of a price', async () => {
  expect((await (await behindBob()).chat('Hi')).reply).toBe('Hello.');
});

test('work that waits behind another call says so', async () => {
  const team = await behindBob();
  await team.create();
  await expect
    .poll(() => doingOf(team))
    .toMatchObject({ on: { en: expect.stringContaining('other model calls') } });
});

test('a chat that waits for an MCP server names it', async () => {
  const team = await startTeam(() => 'Hello.', {
    config: { ada: 'mcp_servers: { slow: { command: sleep, args: ["600"] } }' },
  });
  await team.call('chat.send', { profile, text: 'Hi' });
  await expect.poll(() => doingOf(team)).toMatchObject({ on: { en: 'Waiting for the MCP server slow' } });
});

test('a chat that fails is announced, and its agent is failing until it answers', async () => {
  const team = await startTeam((request) => (lastText(request) === 'Hi' ? { status: 400 } : 'Hello.'));
  const { id: session } = (await team.chat('Hi')).session;
  expect(team.events.filter(({ type }) => type === 'chat.failed')).toMatchObject([{ session, title: 'Hi' }]);
  expect(await team.call('chat.failing', {})).toEqual([profile]);
  await team.chat('Again', { session });
  expect(await team.call('chat.failing', {})).toEqual([]);
});

test('a running command shows its output, masked, and is no failure when it is stopped', async () => {
  const team = await startTeam(() => shell(`printf '10%%\\r99%%\\ngate-%s\\n' 0123456789; sleep 600`));
  await team.call('secret.set', { profile, key: 'GATE_KEY', value: 'gate-0123456789' });
  const at = { profile, session: (await team.call('chat.send', { profile, text: 'Go' })).id };
  await expect.poll(async () => (await team.call('session.show', at)).output).toBe('99%\n[secret:GATE_KEY]');
  await team.call('chat.stop', at);
  expect(await firstResult(team, at.session)).toMatchObject({ cause: 'stopped' });
});

test('a task’s running check shows its output', async () => {
  const team = await startTeam(() => done('Made.'));
  await team.create({ checks: ['echo 3 of 9 passed; sleep 600'] });
  await expect
    .poll(() => team.events.findLast(({ type }) => type === 'call.output'))
    .toMatchObject({ output: '3 of 9 passed' });
});

test('a denied command is no failure, and keeps the person’s note', async () => {
  const team = await startTeam(inTurn(shell('git push --force'), 'Fine.'));
  const { session, waitingOn } = await team.chat('Go');
  await team.call('inbox.deny', { id: waitingOn!.id, note: 'Not today' });
  await team.call('chat.wait', { profile, session: session.id });
  expect(await firstResult(team, session.id)).toMatchObject({
    cause: 'denied',
    display: { kind: 'answer', text: 'Not today' },
  });
});

test('a command that a host left behind is interrupted, and no failure', async () => {
  const team = await startTeam(inTurn(shell('echo begun; sleep 600'), 'Fine.'));
  const at = { profile, session: (await team.call('chat.send', { profile, text: 'Go' })).id };
  await expect.poll(async () => (await team.call('session.show', at)).output).toBe('begun');
  await team.close();
  const next = await team.attach();
  await next.call('chat.wait', at);
  expect(await firstResult(next, at.session)).toMatchObject({ cause: 'interrupted' });
});

test('the person’s task from a chat is listed there and reports back, also once its agent is renamed', async () => {
  const team = await startTeam(
    (request) => (agentOf(request) === 'bob' ? done('Twelve sheep.') : `Re: ${lastText(request)}`),
    { agents: ['ada', 'bob'] },
  );
  const { id: session } = (await team.chat('Count them')).session;
  const id = await team.create({ assignee: 'bob', triage: true, reportTo: { profile, session } });
  await team.call('profile.rename', { profile, name: 'eve' });
  await team.call('task.promote', { id });

  const at = { profile: 'eve', session };
  await expect.poll(async () => (await team.call('chat.wait', at)).reply).toContain('Twelve sheep.');
  expect(await team.call('task.fromChat', at)).toMatchObject([{ id, createdBy: PERSON }]);
});
