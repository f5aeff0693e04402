import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventsSoFar, IS_PROMPT, watchFolder } from '#host/workspaces/changes/watcher.ts';
import { temporaryFolder } from '#test/support/cli.ts';

test.skipIf(!IS_PROMPT)(
  'events count as missed when too many waited at once, and not when they came in turn',
  async () => {
    const folder = temporaryFolder();
    const watcher = watchFolder(folder, () => {});
    onTestFinished(() => watcher.close());
    watcher.add('');
    async function change(times: number) {
      // The kernel joins equal events that follow each other.
      for (let n = 0; n < times; n++) appendFileSync(join(folder, `${n % 2}`), '.');
      await eventsSoFar();
    }
    await change(9000);
    await change(9000);
    expect(watcher.hasMissed()).toBe(false);
    await change(17_000);
    expect([watcher.hasMissed(), watcher.hasMissed()]).toEqual([true, false]);
  },
);
