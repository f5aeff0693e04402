// What each browser tool does to the page.
import type { Locator, Page } from 'playwright';
import type { Args } from '../tools/tool.ts';
import type { Step } from './step.ts';

async function element(page: Page, ref: string): Promise<Locator> {
  // Checked, because it goes into a selector. Models write it in several ways.
  const id = /^\[?(?:ref=|@)?((?:f\d+)?e\d+)\]?$/.exec(ref.trim())?.[1];
  const found = page.locator(`aria-ref=${id}`);
  if (id && (await found.count().catch(() => 0)) === 1) return found;
  throw new Error(`The page has no element ${ref}. Take a new snapshot.`);
}

export const navigate: Step<Args<'browser_navigate'>> = async ({ url }, { open }) => {
  await open(url);
};

export const snapshot: Step<Args<'browser_snapshot'>> = async ({ offset }) => ({ offset });

export const click: Step<Args<'browser_click'>> = async (
  { ref, confirm = false },
  { page, acceptDialogs },
) => {
  if (confirm) acceptDialogs();
  await (await element(page, ref)).click();
};

export const type: Step<Args<'browser_type'>> = async ({ ref, text, submit }, { page }) => {
  const field = await element(page, ref);
  if (await field.evaluate((node) => node.tagName === 'SELECT')) await field.selectOption(text);
  else await field.fill(text);
  if (submit) await field.press('Enter');
};

export const press: Step<Args<'browser_press'>> = ({ key }, { page }) => page.keyboard.press(key);

export const back: Step<Args<'browser_back'>> = async (_args, { page }) => {
  const canGoBack = await page.evaluate('history.length > 1');
  // A link that opened a new tab left the page before it in the tab behind.
  if (canGoBack) await page.goBack({ waitUntil: 'commit' });
  else await page.close();
};

export const screenshot: Step<Args<'browser_screenshot'>> = async (_args, { page }) => {
  const picture = await page.screenshot({ type: 'jpeg', quality: 75 });
  return { image: { mediaType: 'image/jpeg', data: picture.toString('base64') } };
};
