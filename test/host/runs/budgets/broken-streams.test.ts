// The provider's own count here is a token for every four characters that went over the wire.
import { expect, test } from 'vitest';
import type { Script, Turn } from '#host/edges/tour/scripted-model.ts';
import { API_MODES, type ApiMode } from '#shared/model.ts';
import { calls, done, inTurn, makeHome, startTeam } from '#test/support/team.ts';
import { delta, refusal, serve } from '#test/worker/models/bench.ts';

type Team = Awaited<ReturnType<typeof startTeam>>;

const tokens = (count: number): string => 'abc '.repeat(count);

async function teamOn(apiMode: ApiMode, script: Script): Promise<Team> {
  const team = await startTeam(script);
  await team.call('config.set', { profile: 'ada', values: { 'model.api_mode': apiMode } });
  return team;
}

async function ledgerOf({ call }: Pick<Team, 'call'>) {
  const { total } = await call('usage.report', {});
  return { ...total, tokens: total.inputTokens + total.outputTokens };
}

const inputOf = ({ requests }: Pick<Team, 'requests'>): number =>
  requests.reduce((sum, { raw }) => sum + raw.length / 4, 0);

const untilParked = (team: Team) =>
  expect.poll(() => team.call('inbox.list', {})).toMatchObject([{ kind: 'budget' }]);

/** A tool call whose arguments go on for a million tokens, whatever the request's limit. */
function endlessCall(apiMode: ApiMode): Turn {
  const piece = tokens(500);
  const [first, next] = {
    chat_completions: [
      delta({ tool_calls: [{ index: 0, id: 'c', function: { name: 'todo' } }] }),
      delta({ tool_calls: [{ index: 0, function: { arguments: piece } }] }),
    ],
    responses: [
      { type: 'response.created', response: {} },
      { type: 'response.function_call_arguments.delta', delta: piece },
    ],
    anthropic_messages: [
      { type: 'content_block_start', index: 0, content_block: { type: 'tool_use', id: 'c', name: 'todo' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'input_json_delta', partial_json: piece } },
    ],
  }[apiMode];
  return { chunks: [first, ...Array.from({ length: 2000 }, () => next)], fault: 'hang' };
}

test.each(API_MODES)('streams that break inside a tool call stop at the cap, over %s', async (apiMode) => {
  // The fault strikes half-way through the arguments.
  const team = await teamOn(apiMode, () => ({ ...calls('todo', { text: tokens(10_000) }), fault: 'cut' }));
  await team.create({ maxTokens: 18_000 });
  await untilParked(team);
  const billed = inputOf(team) + team.requests.length * 5000;
  const ledger = await ledgerOf(team);
  expect(billed).toBeLessThan(18_000 * 1.05);
  expect(ledger.calls).toBe(team.requests.length);
  expect(ledger.tokens / billed).toBeCloseTo(1, 1);
});

test.each(API_MODES)('a stream that never ends is cut at the cap, over %s', async (apiMode) => {
  const team = await teamOn(apiMode, () => endlessCall(apiMode));
  await team.create({ maxTokens: 100_000 });
  await untilParked(team);
  expect(team.requests).toHaveLength(1);
  await team.requests[0]!.closed;
  expect((await ledgerOf(team)).tokens / 100_000).toBeCloseTo(1, 1);
});

test('a reply that ran away does not keep the next task with a small cap from starting', async () => {
  const team = await startTeam(() => (team.requests.length === 1 ? endlessCall('chat_completions') : done()));
  await team.until(await team.create({ maxTokens: 100_000 }), 'blocked');
  await team.until(await team.create({ maxTokens: 20_000 }), 'done');
  expect(team.requests).toHaveLength(2);
});

test('a connection test hangs up on a stream that never ends', async () => {
  const team = await startTeam(() => endlessCall('chat_completions'));
  expect(await team.call('model.testSaved', { profile: 'ada', position: 0 })).toBeNull();
  await team.requests[0]!.closed;
});

test('streams that never end share a cap in money', async () => {
  const team = await startTeam(() => endlessCall('chat_completions'));
  await team.call('config.set', { profile: 'ada', values: { 'model.price': { input: 1, output: 50 } } });
  const chats = await Promise.all([1, 2, 3].map(() => team.chat('Hi')));
  expect(chats.map(({ waitingOn }) => waitingOn?.kind)).toEqual(['budget', 'budget', 'budget']);
  expect((await ledgerOf(team)).cost! / 10).toBeCloseTo(1, 1);
});

test('a reply that is longer than its first reservation goes on while the cap has room', async () => {
  const team = await startTeam(() => tokens(50_000));
  expect((await team.chat('Hi')).reply).toHaveLength(200_000);
  expect(team.requests).toHaveLength(1);
});

test('requests that time out before any text are counted, and stop at the cap', async () => {
  const team = await startTeam(() => ({ fault: 'hang' }));
  await team.call('config.set', { profile: 'ada', values: { 'model.first_token_timeout': 0.3 } });
  await team.create({ body: tokens(8000), maxTokens: 25_000 });
  await untilParked(team);
  expect(await ledgerOf(team)).toMatchObject({
    calls: 2,
    outputTokens: 0,
    inputTokens: expect.toSatisfy((n) => n > 16_000),
  });
});

test('a request that the provider refuses costs nothing', async () => {
  const team = await startTeam(() => (team.requests.length === 1 ? refusal('Busy.', 503) : 'Hello.'));
  await team.chat('Hi');
  expect((await ledgerOf(team)).calls).toBe(1);
});

test('a model that cannot write as much as the cap has left is asked again without that limit', async () => {
  const team = await startTeam(({ body }) =>
    'max_tokens' in (body as object) ? refusal('Range of max_tokens should be [1, 8192]') : done(),
  );
  await team.until(await team.create({ maxTokens: 25_000 }), 'done');
  expect(team.requests).toHaveLength(2);
});

test('a broken reply is charged to the fallback that gave it, at its price', async () => {
  const spare = await serve([
    { text: tokens(1000), fault: 'cut' },
    { text: 'Hello.', usage: { outputTokens: 0 } },
  ]);
  const team = await startTeam(() => refusal('No.', 401));
  const fallback = { default: 'spare', base_url: spare.url, price: { input: 0, output: 1000 } };
  await team.call('config.set', { profile: 'ada', values: { fallback_providers: [fallback] } });
  await team.chat('Hi');
  expect((await team.call('usage.report', { by: 'model' })).rows).toMatchObject([
    { key: 'spare', calls: 2, cost: 1 },
  ]);
});

test('a summary that never ends is cut at the cap', async () => {
  const team = await startTeam(
    ({ tools }) => (tools.length > 0 ? 'Hello.' : endlessCall('chat_completions')),
    {
      config: { ada: 'budget: { daily_tokens: 60000 }' },
    },
  );
  const session = (await team.chat('First')).session.id;
  await team.chat('Second', { session });
  await expect(team.call('chat.compact', { profile: 'ada', session })).rejects.toThrow('no room');
  expect((await ledgerOf(team)).tokens / 60_000).toBeCloseTo(1, 1);
});

test('a subagent’s stream that never ends is cut at its task’s cap', async () => {
  const parent = inTurn(calls('delegate_task', { goal: 'Help' }), done());
  const team = await startTeam((request) =>
    request.tools.includes('kanban_complete') ? parent(request) : endlessCall('chat_completions'),
  );
  await team.until(await team.create({ maxTokens: 60_000 }), 'blocked');
  expect((await ledgerOf(team)).tokens / 60_000).toBeCloseTo(1, 1);
});

test('a request that is stopped before any text counts its input', async () => {
  const team = await startTeam(() => ({ fault: 'hang' }));
  const { id: session } = await team.call('chat.send', { profile: 'ada', text: 'Hi' });
  await expect.poll(() => team.requests).toHaveLength(1);
  await team.call('chat.stop', { profile: 'ada', session });
  await team.call('chat.wait', { profile: 'ada', session });
  expect((await ledgerOf(team)).tokens / inputOf(team)).toBeCloseTo(1, 1);
});

test('a request that is dropped by a quit is counted once', async () => {
  const team = await startTeam(() => ({ fault: 'hang' }));
  await team.create();
  await expect.poll(() => team.requests).toHaveLength(1);
  await team.close();
  expect((await ledgerOf(await team.attach('command'))).calls).toBe(1);
});

test('what a killed worker had been sent is counted', async () => {
  const said = {
    chunks: [delta({ content: tokens(1000) }), delta({ content: 'Metered' })],
    fault: 'hang' as const,
  };
  const team = await startTeam(() => (team.requests.length === 1 ? said : done()));
  const id = await team.create();
  await expect.poll(() => JSON.stringify(team.events)).toContain('Metered');
  process.kill((await team.show(id)).runs[0]!.pid!, 'SIGKILL');
  await expect.poll(async () => (await ledgerOf(team)).outputTokens).toBeGreaterThanOrEqual(1000);
});

test('a request that was out when the host was killed is counted by the next host', async () => {
  const home = await makeHome(() => ({ fault: 'hang' }));
  const host = home.cli.start(['-p', 'ada', 'chat', '-q', 'Hi']);
  await expect.poll(() => home.requests).toHaveLength(1);
  host.child.kill('SIGKILL');
  await host.ended;
  const ledger = await ledgerOf(await home.attach('command'));
  expect(ledger.calls).toBe(1);
  expect(ledger.tokens / inputOf(home)).toBeCloseTo(1, 1);
});
