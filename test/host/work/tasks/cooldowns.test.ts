import { expect, test, vi } from 'vitest';
import type { Cooldowns } from '#host/work/context.ts';
import { coolDown } from '#host/work/tasks/dispatch/cooldowns.ts';
import { fakeClock } from '#test/support/clock.ts';

/** The seconds waited after each refusal, which comes this many seconds after the last wait ended. */
function waitsAfter(gaps: number[], retryAfterMs?: number): number[] {
  fakeClock();
  const cooldowns: Cooldowns = new Map();
  return gaps.map((gap) => {
    vi.advanceTimersByTime(gap * 1000);
    coolDown(cooldowns, 'key', { kind: 'rate_limit', message: { en: '', zh: '' }, retryAfterMs });
    const waitMs = cooldowns.get('key')!.until - Date.now();
    vi.advanceTimersByTime(waitMs);
    return waitMs / 1000;
  });
}

test('waits double while a provider keeps refusing, and start afresh once it has served for a while', () => {
  expect(waitsAfter([0, 6, 6, 120, 6])).toEqual([5, 10, 20, 5, 10]);
});

test('a provider’s own wait is kept, unless it keeps asking for none', () => {
  expect(waitsAfter([0, 6, 6], 30_000)).toEqual([30, 30, 30]);
  expect(waitsAfter([0, 6, 6], 0)).toEqual([0, 5, 5]);
});
