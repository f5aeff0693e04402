import { RequestError } from '@agentclientprotocol/sdk/unstable';
import { expect, test } from 'vitest';
import { fakeClock } from '#test/support/clock.ts';
import { endOf } from '#worker/acp/failure.ts';

test.each([
  ['2:43 PM', { kind: 'rate_limit', retryAfterMs: 44 * 60_000 }],
  ['Mar 4th, 2031 2:00 PM', { kind: 'rate_limit', retryAfterMs: (24 * 60 + 1) * 60_000 }],
  ['1:00 PM', { kind: 'billing' }],
  ['a later time', { kind: 'billing' }],
])('a spent quota with no report, and the words "Try again at %s"', (time, failure) => {
  fakeClock({ toFake: ['Date'], now: new Date(2031, 2, 3, 14) });
  const error = new RequestError(-32003, `You’ve hit your usage limit. Try again at ${time}.`);
  expect(endOf(error, 'Codex')).toMatchObject({ failure });
});
