import { expect, test } from 'vitest';
import { shell } from '#test/support/team.ts';
import { limit } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { pssMiB, workersOf } from './support/usage.ts';

const STEPS = 20;

test.skipIf(process.platform !== 'linux')('memory', async () => {
  const team = await startGateway(({ step }) => (step < STEPS ? shell(`echo ${step}`) : { fault: 'hang' }));
  await team.create();
  await expect.poll(() => team.requests).toHaveLength(STEPS + 1);
  // A lone worker is the worst case: with more of them, each bears less of the shared pages.
  limit('A worker’s memory (PSS), after 20 steps', Math.max(...workersOf(team.pid).map(pssMiB)), 'MiB', 60);
});
