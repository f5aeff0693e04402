import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright';
import type { LoginChanges, SignIn } from '#shared/web.ts';
import { admitUrl, webUrl } from '../web/guard.ts';
import { openBrowser } from './browser.ts';

const LOOK_MS = 500;

/** Shows the agent's browser until the person closes it, and returns what changed, in order. */
export async function signIn({ url, logins, display, ...spec }: SignIn): Promise<LoginChanges[]> {
  const address = webUrl(url);
  await admitUrl(spec.policy, address);
  const browser = await openBrowser(spec, logins, display);
  const { context } = browser;
  const changes: LoginChanges[] = [];
  const collect = async (page?: Page): Promise<void> => {
    const found = await browser.loginChanges(page).catch(() => undefined);
    if (found && Object.values(found).flat().length > 0) changes.push(found);
  };

  try {
    // With a listener, Playwright leaves dialogs to the person.
    context.on('dialog', () => {});
    const page = await context.newPage();
    // The window itself shows why a page did not load.
    await page.goto(address.href, { waitUntil: 'commit' }).catch(() => {});
    // No event tells of a new cookie, and nothing can be read from a window once it is closed.
    while (browser.isOpen() && context.pages().length > 0) {
      for (const open of context.pages()) await collect(open);
      await sleep(LOOK_MS);
    }
    await collect();
    return changes;
  } finally {
    await browser.close();
  }
}
