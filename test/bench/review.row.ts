import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { asTold, told } from '#test/support/folders.ts';
import { makeHome } from '#test/support/team.ts';
import { limitTasks, openApp, pointIn } from './support/app.ts';
import { editAll, longFile, manyFiles, WORKSPACES } from './support/big-changes.ts';
import { watchStalls } from './support/stalls.ts';

/** For the screen's code, the changes and their colours to arrive. */
const OPENING_MS = 6000;

test('review', async () => {
  const home = await makeHome(asTold);
  const { page, pid } = await openApp(home.home);
  const { call, create, until } = await home.attach('command');
  const cases = [
    ['2,000 files', manyFiles(2000), editAll(25), 'worktree'],
    ['one file of 20,000 lines', longFile(20_000), editAll(4), 'folder'],
  ] as const;
  for (const [title, files, command, kind] of cases) {
    await until(await create({ ...told(command), title, workspace: WORKSPACES[kind](files) }), 'done');
    await page.getByText(title).first().click();
    const button = await pointIn(page.getByRole('button', { name: 'Review changes' }).first());
    const stalls = watchStalls({ call, pid });
    await limitTasks(`Review of ${title}, opening`, page, async () => {
      await page.mouse.click(...button);
      await stalls.during(() => sleep(OPENING_MS));
    });
    stalls.report();
    await page.locator('[data-line] span[style]').first().waitFor();
    await page.mouse.move(...(await pointIn(page.getByRole('region', { name: 'Changes' }))));
    await limitTasks('  scrolling, keys and a comment', page, async () => {
      for (let turn = 0; turn < 40; turn++) {
        await page.mouse.wheel(0, 600);
        await sleep(30);
      }
      for (const key of 'jjnnscRound this\nsv') await page.keyboard.type(key, { delay: 150 });
    });
    expect(await page.getByRole('button', { name: 'Request changes · 1' }).count()).toBe(1);
    await page.keyboard.press('Escape');
  }
});
