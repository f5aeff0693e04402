import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { done, makeHome } from '#test/support/team.ts';
import { openApp, timeLaunch } from './support/app.ts';
import { compare, medians, timed } from './support/figures.ts';
import { stopwatch } from './support/home.ts';
import { seedBoard, seedChats } from './support/seed.ts';

/** Time for the next spare worker to start. */
const BETWEEN_TASKS_MS = 500;

/** With ten messages for each task, in chats of a hundred. */
async function homeOf(tasks: number) {
  const { script, untilRequest } = stopwatch(() => done());
  const home = await makeHome(script);
  seedBoard(home, tasks);
  seedChats(home, tasks / 10, 100);
  return { ...home, untilRequest };
}

async function inApp(home: Awaited<ReturnType<typeof homeOf>>) {
  await openApp(home.home);
  const client = await home.attach('command');
  return {
    search: (query: string) =>
      timed(async () =>
        expect(await client.call('session.search', { profile: 'ada', query })).not.toEqual([]),
      ),
    async dispatch() {
      await sleep(BETWEEN_TASKS_MS);
      return home.untilRequest(client.create);
    },
  };
}

async function sideBySide<T>(
  name: string,
  rounds: number,
  [small, large]: T[],
  take: (of: T) => Promise<number>,
) {
  const { tenth, whole } = await medians(rounds, { tenth: () => take(small!), whole: () => take(large!) });
  compare(`A large home: ${name}`, whole, ['a tenth of it', tenth], 2);
}

test('scale', async () => {
  const homes = [await homeOf(1000), await homeOf(10_000)];
  await sideBySide('launch → usable board', 5, homes, ({ home }) => timeLaunch(home));

  const apps = [await inApp(homes[0]!), await inApp(homes[1]!)];
  await sideBySide('new task → first request', 7, apps, (app) => app.dispatch());
  expect(homes[1]!.requests).toHaveLength(homes[0]!.requests.length);
  await sideBySide('search, a rare word', 101, apps, (app) => app.search('ref421x'));
  await sideBySide('search, a common word', 101, apps, (app) => app.search('invoice'));
});
