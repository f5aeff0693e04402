import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { done, makeHome } from '#test/support/team.ts';
import { openApp, timeLaunch } from './support/app.ts';
import { compare, medians, timed } from './support/figures.ts';
import { stopwatch } from './support/home.ts';
import { seedBoard, seedChats } from './support/seed.ts';

/** Time for the next spare worker to start. */
const BETWEEN_TASKS_MS = 500;

const MEASURES = {
  open: 'launch → usable board',
  rare: 'search, a rare word',
  common: 'search, a common word',
  dispatch: 'new task → first request',
};

/** With ten messages for each task, in chats of a hundred. The app is open throughout. */
async function measure(tasks: number): Promise<Record<keyof typeof MEASURES, number>> {
  const { script, untilRequest } = stopwatch(() => done());
  const home = await makeHome(script);
  seedBoard(home, tasks);
  seedChats(home, tasks / 10, 100);
  const launch = await medians(3, { open: () => timeLaunch(home.home) });

  const app = await openApp(home.home);
  const client = await home.attach('command');
  const search = (query: string) => () =>
    timed(async () => expect(await client.call('session.search', { profile: 'ada', query })).not.toEqual([]));
  const searches = await medians(51, { rare: search('ref421x'), common: search('invoice') });
  const dispatching = await medians(7, {
    async dispatch() {
      await sleep(BETWEEN_TASKS_MS);
      return untilRequest(client.create);
    },
  });
  await client.close();
  await app.close();
  return { ...launch, ...searches, ...dispatching };
}

test('scale', async () => {
  const tenth = await measure(1000);
  const whole = await measure(10_000);
  for (const [key, name] of Object.entries(MEASURES) as [keyof typeof MEASURES, string][])
    compare(`A large home: ${name}`, whole[key], ['a tenth of it', tenth[key]], 2);
});
