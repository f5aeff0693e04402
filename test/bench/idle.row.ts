import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { makeHome } from '#test/support/team.ts';
import { openApp } from './support/app.ts';
import { limit } from './support/figures.ts';
import { seedBoard } from './support/seed.ts';
import { cpuMs, treeOf, workersOf } from './support/usage.ts';

/** V8 tidies its heaps for a while after the start. */
const SETTLING_MS = 12_000;
const WATCHED_MS = 15_000;

test.skipIf(process.platform !== 'linux')('idle', async () => {
  const agents = ['ada', ...Array.from({ length: 18 }, (_, n) => `agent${n}`)];
  const home = await makeHome(() => 'Hello.', { agents });
  seedBoard(home, 30);
  const { pid, browser } = await openApp(home.home);
  await browser.close();
  const used = (): number => treeOf(pid).reduce((sum, member) => sum + cpuMs(member), 0);

  await sleep(SETTLING_MS);
  const before = used();
  await sleep(WATCHED_MS);
  limit('Idle with 20 agents: CPU of the whole app', (100 * (used() - before)) / WATCHED_MS, '%', 0.5);
  limit('Idle with 20 agents: model calls', home.requests.length, '', 0);
  limit('Idle with 20 agents: workers', workersOf(pid).length, '', 1);
});
