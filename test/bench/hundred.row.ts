import { expect, test } from 'vitest';
import { done, makeHome } from '#test/support/team.ts';
import { compare, timed } from './support/figures.ts';
import { bareRuntime } from './support/runtime.ts';

const TASKS = 100;
const AT_A_TIME = 8;

async function bareRuntimes(): Promise<void> {
  let left = TASKS;
  async function lane(): Promise<void> {
    while (left-- > 0) await bareRuntime();
  }
  await Promise.all(Array.from({ length: AT_A_TIME }, lane));
}

test('hundred', async () => {
  const config = { default: `kanban: { max_in_progress: ${AT_A_TIME} }` };
  const home = await makeHome(() => done(), { config });
  const client = await home.attach('command');
  for (let made = 0; made < TASKS; made++) await client.create();
  await client.close();

  const before = await timed(bareRuntimes);
  const troupe = await timed(async () =>
    expect(await home.cli.run(['kanban', 'run'])).toMatchObject({ status: 0 }),
  );
  const floor = (before + (await timed(bareRuntimes))) / 2;
  expect(home.requests).toHaveLength(TASKS);
  compare('100 trivial tasks, 8 at a time', troupe, ['100 bare runtimes', floor], 2.5);
});
