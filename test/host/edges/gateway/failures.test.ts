// What each adapter makes of its platform's failures, as the real SDK reports them.
import { Hono } from 'hono';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Failure } from '#host/edges/gateway/bots/adapter.ts';
import { openAdapter } from '#host/edges/gateway/bots/platforms.ts';
import type { Platform } from '#shared/gateway.ts';
import { listen } from '#test/host/edges/gateway/support/service.ts';
import { fakeClock } from '#test/support/clock.ts';

const PLACE = { guild: '', chat: '1', thread: '' };
const WAIT = { 'retry-after': '30' };
const FLOOD = { ok: false, error_code: 429, description: 'Too Many Requests' };
const PAGE = '<h1>Try later</h1>';

/** An adapter whose every request gets this answer. */
async function answered(platform: Platform, status: number, body: object | string, headers = {}) {
  const asked: string[] = [];
  const { host, close } = await listen(
    new Hono().all('*', (c) => {
      asked.push(c.req.path);
      const init = { status, headers };
      return typeof body === 'string' ? new Response(body, init) : Response.json(body, init);
    }),
  );
  onTestFinished(close);
  const adapter = await openAdapter(platform, { tokens: ['bot', 'app'], baseUrl: `http://${host}/` });
  const send = () => adapter.send(PLACE, 'Hi', []).catch(adapter.classify);
  return { adapter, send, asked };
}

const forHalfAMinute: Failure = { kind: 'limited', waitMs: expect.closeTo(30_000, -3) };

test.each<[Platform, number, object | string, object, Failure]>([
  ['telegram', 429, { ...FLOOD, parameters: { retry_after: 30 } }, {}, forHalfAMinute],
  ['telegram', 429, { ...FLOOD, parameters: { retry_after: 0 } }, {}, { kind: 'limited' }],
  ['telegram', 502, PAGE, {}, { kind: 'passing' }],
  ['slack', 429, { ok: false, error: 'ratelimited' }, WAIT, forHalfAMinute],
  ['slack', 200, { ok: false, error: 'ratelimited' }, WAIT, forHalfAMinute],
  ['slack', 200, { ok: false, error: 'rate_limited' }, {}, { kind: 'limited' }],
  ['slack', 429, '', {}, { kind: 'passing' }],
  ['slack', 200, { ok: false, error: 'team_added_to_org' }, {}, { kind: 'passing' }],
  ['slack', 200, PAGE, {}, { kind: 'passing' }],
  ['slack', 302, PAGE, {}, { kind: 'passing' }],
  ['slack', 200, { ok: false, error: 'is_archived' }, {}, { kind: 'refused' }],
  ['discord', 429, { global: false }, { ...WAIT, 'x-ratelimit-scope': 'shared' }, forHalfAMinute],
  ['discord', 429, { global: true }, { ...WAIT, 'x-ratelimit-global': 'true' }, forHalfAMinute],
  ['discord', 429, PAGE, {}, { kind: 'limited' }],
  ['discord', 502, PAGE, {}, { kind: 'passing' }],
  ['discord', 413, { message: 'Request entity too large', code: 40_005 }, {}, { kind: 'refused' }],
])('%s answers %d %j %j, and is asked once', async (platform, status, body, headers, failure) => {
  const { send, asked } = await answered(platform, status, body, headers);
  expect(await send()).toEqual(failure);
  expect(asked).toHaveLength(1);
});

test('Discord is not asked again once it has said that no requests remain', async () => {
  const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset-after': '30' };
  const { send, asked } = await answered('discord', 200, { id: '1' }, headers);
  fakeClock({ toFake: ['Date'] });
  expect([await send(), await send()]).toEqual(['1', forHalfAMinute]);
  expect(asked).toHaveLength(1);
});

test('Telegram gets no typing sign during a wait', async () => {
  const { adapter, send, asked } = await answered('telegram', 429, {
    ...FLOOD,
    parameters: { retry_after: 30 },
  });
  fakeClock({ toFake: ['Date'] });
  await send();
  await adapter.typing!(PLACE);
  expect(asked).toHaveLength(1);
  vi.setSystemTime(Date.now() + 30_000);
  await expect(adapter.typing!(PLACE)).rejects.toThrow('sendChatAction');
});
