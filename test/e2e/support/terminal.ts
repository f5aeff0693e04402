import { expect, type Page } from '@playwright/test';

export function terminalPane(page: Page) {
  const pane = page.getByRole('region', { name: 'Terminal' });
  const screen = pane.locator('.xterm-rows:visible');
  return {
    pane,
    /** The rows in view of the tab in front. */
    screen,
    /** Waits until the shell has printed something and has the keyboard. */
    async ready(): Promise<void> {
      await expect(screen).toHaveText(/\S/);
      await expect(pane.getByRole('textbox', { name: 'Terminal input' })).toBeFocused();
    },
    async run(command: string): Promise<void> {
      await page.keyboard.insertText(command);
      await page.keyboard.press('Enter');
    },
  };
}
