import type { Locator, Page } from 'playwright';
import { test } from 'vitest';
import { boardOf } from '#test/e2e/support/board.ts';
import { makeHome } from '#test/support/team.ts';
import { longestTask, openApp } from './support/app.ts';
import { limit } from './support/figures.ts';
import { seedBoard, seedChats } from './support/seed.ts';

async function scrollAndType(page: Page, step: number, field: Locator, text: string): Promise<void> {
  const { x, y, width, height } = (await page.getByRole('main').boundingBox())!;
  await page.mouse.move(x + width * 0.88, y + height / 2);
  for (let turn = 0; turn < 40; turn++) await page.mouse.wheel(0, step);
  await field.pressSequentially(text, { delay: 60 });
  for (let left = text.length; left > 0; left--) await page.keyboard.press('Backspace', { delay: 60 });
}

test('long', async () => {
  const home = await makeHome(() => 'Hello.');
  seedBoard(home, 2000);
  seedChats(home, 1, 5000);
  const { page } = await openApp(home.home);

  for (const view of ['Status', 'Agents', 'Graph']) {
    await boardOf(page).show(view);
    await page.locator('[data-card]').first().waitFor();
    const longest = await longestTask(page, () =>
      scrollAndType(page, 300, page.getByRole('searchbox'), 'invoice'),
    );
    limit(`2,000 cards by ${view}: longest task`, longest, 'ms', 50);
  }

  await page.locator('[data-agent=ada]').click();
  await page.locator('[data-message]').last().waitFor();
  const composer = page.getByRole('textbox', { name: 'Message' });
  const longest = await longestTask(page, () => scrollAndType(page, -300, composer, 'And what comes next?'));
  limit('5,000 messages: longest task', longest, 'ms', 50);
});
