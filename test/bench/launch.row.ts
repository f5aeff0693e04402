import { test } from 'vitest';
import { makeHome } from '#test/support/team.ts';
import { EMPTY_APP, timeLaunch } from './support/app.ts';
import { compare, medians } from './support/figures.ts';
import { seedBoard } from './support/seed.ts';

test('launch', async () => {
  const home = await makeHome(() => 'Hello.', { agents: ['ada', 'bea', 'cy', 'dee'] });
  seedBoard(home, 30);
  const { floor, troupe } = await medians(15, {
    floor: () => timeLaunch(home.home, EMPTY_APP),
    troupe: () => timeLaunch(home.home),
  });
  compare('Launch → usable board', troupe, ['an empty window', floor], 1.5);
});
