import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { done } from '#test/support/team.ts';
import { compare, median, medians } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { bareRuntime } from './support/runtime.ts';

const CHAIN = 12;
/** No real model answers sooner. The host starts its next spare worker meanwhile. */
const THINKING_MS = 500;

test('handoff', async () => {
  const gaps: number[] = [];
  const finished = Promise.withResolvers<void>();
  let answered: number | undefined;
  const team = await startGateway(async () => {
    if (answered) gaps.push(performance.now() - answered);
    await sleep(THINKING_MS);
    if (gaps.length === CHAIN - 1) finished.resolve();
    answered = performance.now();
    return done();
  });
  let parents: string[] = [];
  for (let made = 0; made < CHAIN; made++) parents = [await team.create({ parents })];
  await finished.promise;
  await team.until(parents[0]!, 'done');
  expect(team.requests).toHaveLength(CHAIN);

  const { floor } = await medians(9, { floor: bareRuntime });
  compare('Parent done → child’s first request', median(gaps), ['the bare runtime', floor], 1);
});
