import type { Page } from '@playwright/test';

export function chatIn(page: Page) {
  const composer = page.getByRole('textbox', { name: 'Message' });
  return {
    composer,
    log: page.getByRole('log'),
    button: (name: string | RegExp) => page.getByRole('button', { name, exact: true }),
    attach: (name: string) =>
      page
        .locator('input[type=file]')
        .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from('a') }),
    async say(text: string) {
      await composer.fill(text);
      await composer.press('Enter');
    },
  };
}
