import type { Locator } from 'playwright';
import { test } from 'vitest';
import { boardOf } from '#test/e2e/support/board.ts';
import { makeHome } from '#test/support/team.ts';
import { limitTasks, openApp, pointIn } from './support/app.ts';
import { seedBoard, seedChats } from './support/seed.ts';

async function scrollAndType(measure: string, field: Locator, step: number, text: string): Promise<void> {
  const page = field.page();
  await field.focus();
  await page.mouse.move(...(await pointIn(page.getByRole('main'), 0.5, 0.88)));
  await limitTasks(measure, page, async () => {
    for (let turn = 0; turn < 40; turn++) await page.mouse.wheel(0, step);
    await page.keyboard.type(text, { delay: 60 });
    for (let left = text.length; left > 0; left--) await page.keyboard.press('Backspace', { delay: 60 });
  });
}

test('long', async () => {
  const home = await makeHome(() => 'Hello.');
  seedBoard(home, 2000);
  seedChats(home, 1, 5000);
  const { page } = await openApp(home.home);

  for (const view of ['Status', 'Agents', 'Graph']) {
    await boardOf(page).show(view);
    await page.locator('[data-card]').first().waitFor();
    await scrollAndType(`2,000 cards by ${view}`, page.getByRole('searchbox'), 300, 'invoice');
  }

  await page.locator('[data-agent=ada]').click();
  await page.locator('[data-message]').last().waitFor();
  const composer = page.getByRole('textbox', { name: 'Message' });
  await scrollAndType('5,000 messages', composer, -300, 'And what comes next?');
});
