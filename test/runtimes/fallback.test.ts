import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { TaskDetail } from '#shared/board.ts';
import { agentOf, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

const SPENT = { status: 402, body: { error: { message: 'No credit.' } } };
const agents = ['ada', 'bob', 'cy'];
const spentFor =
  (...names: string[]): Script =>
  (request) =>
    names.includes(agentOf(request)!) ? SPENT : done();
const story = ({ runs }: TaskDetail) => runs.map(({ profile, outcome }) => `${profile} ${outcome}`);

test('a spent quota hands the task on, with the work so far and the reason', async () => {
  const ada = inTurn(shell('echo half > work.txt'), SPENT);
  const bob = inTurn(shell('cat work.txt'), (request) => done(lastText(request)));
  const team = await startTeam((request) => (agentOf(request) === 'ada' ? ada : bob)(request), {
    agents,
    config: { ada: 'fallback_agent: bob' },
  });
  const detail = await team.until(await team.create(), 'done');
  expect(story(detail)).toEqual(['ada reassigned', 'bob completed']);
  expect(detail.task).toMatchObject({ assignee: 'bob', summary: expect.stringContaining('half') });
  expect(detail.events.find(({ kind }) => kind === 'requeued')?.detail).toMatch(
    /^bob takes over.*out of credit/,
  );
  expect(team.requests.find((it) => agentOf(it) === 'bob')?.raw).toContain('echo half > work.txt');
});

test('two agents that fall back on each other try once each, and again after the person unblocks', async () => {
  const team = await startTeam(spentFor('ada', 'bob'), {
    agents,
    config: { ada: 'fallback_agent: bob', bob: 'fallback_agent: ada' },
  });
  const id = await team.create();
  expect(story(await team.until(id, 'blocked'))).toEqual(['ada reassigned', 'bob failed']);
  await team.call('task.unblock', { id });
  expect(story(await team.until(id, 'blocked')).slice(2)).toEqual(['bob reassigned', 'ada failed']);
});

test('a fallback that cannot run is passed over for its own', async () => {
  const team = await startTeam(spentFor('ada'), {
    agents,
    config: { ada: 'fallback_agent: bob', bob: 'fallback_agent: cy' },
  });
  await team.call('config.set', { profile: 'bob', values: { model: null } });
  expect(story(await team.until(await team.create(), 'done'))).toEqual(['ada reassigned', 'cy completed']);
});

test('a review is handed on too, but never to the author', async () => {
  const team = await startTeam(spentFor('bob'), {
    agents,
    config: { ada: 'fallback_agent: cy', bob: 'fallback_agent: ada' },
  });
  const detail = await team.until(await team.create({ reviewer: 'bob' }), 'done');
  expect(story(detail)).toEqual(['ada completed', 'bob reassigned', 'cy completed']);
  expect(detail.task).toMatchObject({ assignee: 'ada', reviewer: 'cy' });
});

test('a wrong key is no spent quota', async () => {
  const team = await startTeam(() => ({ status: 401 }), { agents, config: { ada: 'fallback_agent: bob' } });
  expect(story(await team.until(await team.create(), 'blocked'))).toEqual(['ada failed']);
});

test('the setting names another agent, and follows its renaming and deletion', async () => {
  const { call } = await startTeam(() => done(), { agents });
  const set = (name: string) => call('config.set', { profile: 'ada', values: { fallback_agent: name } });
  const get = () => call('config.get', { profile: 'ada', key: 'fallback_agent' });
  await expect(set('bbo')).rejects.toThrow('There is no agent named "bbo"');
  await expect(set('ada')).rejects.toThrow('cannot take over from itself');
  await set('bob');
  await call('profile.rename', { profile: 'bob', name: 'rob' });
  expect(await get()).toBe('rob');
  await call('profile.delete', { profile: 'rob' });
  expect(await get()).toBeNull();
});
