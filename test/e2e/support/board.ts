import type { Locator, Page } from '@playwright/test';

export function boardOf(page: Page) {
  const main = page.getByRole('main');
  const card = (title: string, within: Locator = main) =>
    within.getByRole('group', { name: title, exact: true });
  const column = (name: string) => main.getByRole('region', { name, exact: true });
  const opener = (title: string) => card(title).getByRole('button', { name: title, exact: true });

  /** Presses the mouse on one thing and moves it to a point of another, without letting go. */
  async function carry(from: Locator, to: Locator, at = { x: 0.5, y: 0.5 }) {
    await from.hover();
    await page.mouse.down();
    const { x, y, width, height } = (await to.boundingBox())!;
    await page.mouse.move(x + width * at.x, y + height * at.y, { steps: 3 });
    await page.mouse.move(x + width * at.x + 1, y + height * at.y);
  }

  return {
    card,
    column,
    opener,
    carry,
    panel: page.getByRole('complementary', { name: 'Task' }),
    titlesIn: (name: string) => column(name).locator('[data-card]'),
    show: (view: string) => page.getByRole('radio', { name: view }).click(),
    async drag(from: Locator, to: Locator, at?: { x: number; y: number }) {
      await carry(from, to, at);
      await page.mouse.up();
    },
    async choose(field: Locator, option: string) {
      await field.click();
      await page.getByRole('option', { name: option, exact: true }).click();
    },
  };
}
