import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { done, inTurn, makeHome, shell, startTeam } from '#test/support/team.ts';

const each =
  (usage: { inputTokens: number; outputTokens?: number; cost?: number }): Script =>
  ({ step }) => ({ ...shell(`echo ${step}`), usage });
const bigCalls = each({ inputTokens: 3_000_000 });

test('a home that sets no cap stops at ten dollars', async () => {
  const team = await startTeam(each({ inputTokens: 4000, cost: 3 }));
  expect((await team.until(await team.create(), 'blocked')).task.waiting?.message).toContain(
    '$9.00 of $10.00',
  );
  expect(team.requests).toHaveLength(3);
});

test('calls with no known price stop at ten million tokens, also when only a cap in money is set', async () => {
  const team = await startTeam(bigCalls, { config: { default: 'budget: { daily_cost: 10 }' } });
  expect((await team.until(await team.create(), 'blocked')).task.waiting?.message).toContain(
    'no known price',
  );
  expect(team.requests).toHaveLength(3);
});

test('entering a price lets the work go on, under the cap in money', async () => {
  const team = await startTeam(
    inTurn(bigCalls, bigCalls, bigCalls, {
      ...done(),
      usage: { inputTokens: 3_000_000, outputTokens: 1000 },
    }),
  );
  const id = await team.create();
  await team.until(id, 'blocked');
  await team.cli.text(['-p', 'ada', 'config', 'set', 'model.price', '{ input: 0.5, output: 100 }']);
  await team.until(id, 'done');
  expect((await team.call('budget.state', {})).caps).toMatchObject([
    { unit: 'cost', spent: expect.closeTo(1.6) },
    { unit: 'tokens', unpriced: true, spent: expect.closeTo(9_000_000, -3) },
  ]);
});

test('a daily_tokens that is set counts priced calls too', async () => {
  const team = await startTeam(each({ inputTokens: 4000, outputTokens: 1000, cost: 0 }), {
    config: { default: 'budget: { daily_tokens: "12000" }' },
  });
  expect((await team.until(await team.create(), 'blocked')).task.waiting?.message).toContain(
    '10,000 of 12,000',
  );
});

test('none switches one cap off, and a word that is no amount is refused', async () => {
  const { cli } = await makeHome(() => done());
  await cli.text(['config', 'set', 'budget.daily_cost', 'none']);
  expect(await cli.refusal(['config', 'set', 'budget.daily_tokens', 'lots'])).toContain('above 0, or none');
  expect(await cli.json(['usage'])).toMatchObject({ caps: [{ unit: 'tokens', limit: 10_000_000 }] });
});

test('first calls to a model with no price do not wait for each other', async () => {
  const allAsked = Promise.withResolvers<void>();
  const team = await startTeam(async () => {
    if (team.requests.length === 3) allAsked.resolve();
    await allAsked.promise;
    return 'Hello.';
  });
  const chats = await Promise.all([1, 2, 3].map(() => team.chat('Hi')));
  expect(chats.map(({ reply }) => reply)).toEqual(['Hello.', 'Hello.', 'Hello.']);
});

test('a flood of first chats with one agent stays under a cap in money', async () => {
  const team = await startTeam(() => ({ text: 'Hello.', usage: { inputTokens: 4000, cost: 0.3 } }), {
    config: { default: 'budget: { daily_cost: 0.5 }' },
  });
  const chats = await Promise.all([1, 2, 3].map(() => team.chat('Hi')));
  expect(chats.filter(({ waitingOn }) => waitingOn?.kind === 'budget')).toHaveLength(2);
  expect(team.requests).toHaveLength(1);
});

test('a price does not pass to the next model', async () => {
  const { call } = await startTeam(() => done());
  await call('config.set', { profile: 'ada', values: { 'model.price.input': 0, 'model.price.output': 0 } });
  await call('config.set', { profile: 'ada', values: { 'model.default': 'another' } });
  expect(await call('config.get', { profile: 'ada', key: 'model.price' })).toBeNull();
});

test('a clone of default leaves the team’s budget behind, and a clone of an agent keeps that agent’s', async () => {
  const budget = 'budget: { daily_cost: 3 }';
  const { call } = await startTeam(() => done(), { config: { default: budget, ada: budget } });
  await call('profile.create', { name: 'eve', from: 'default', copy: 'settings' });
  await call('profile.create', { name: 'fay', from: 'ada', copy: 'settings' });
  expect(await call('config.get', { profile: 'eve', key: 'budget' })).toEqual({});
  expect(await call('config.get', { profile: 'fay', key: 'budget' })).toEqual({ daily_cost: 3 });
});
