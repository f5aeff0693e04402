// One browser process, in a throw-away folder of its own. Logins come from the host and go back to it as changes,
// so any number of an agent's browsers can run at once.
import { isDeepStrictEqual } from 'node:util';
import { type BrowserContext, chromium, type Page } from 'playwright';
import { baseEnvironment } from '#backends/local/environment.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import { type BrowserSpec, cookieKey, type LoginChanges, type Logins } from '#shared/web.ts';
import type { Closable } from '../tools/resource-cache.ts';
import { startProxy } from './proxy.ts';

const FLAGS = [
  // Only the proxy looks names up, which also silences the browser's calls to its maker.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // WebRTC would go around the proxy.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];

export interface Browser extends Closable {
  context: BrowserContext;
  /** What happened beside the page, such as a refused request. The reader empties it. */
  notes: Set<string>;
  /** Since the last call: in the cookies, and in the storage of this page's site. */
  loginChanges(page: Page | undefined): Promise<LoginChanges>;
}

/** Playwright's messages go on with a log of every attempt. */
export const firstLine = (error: unknown): string =>
  phraseOf(error)
    .en.replace(/\n[^]*/, '')
    .replace(/^\w+\.\w+: (Error: )?/, '');

/** Nothing for a page that has no storage, or is between two addresses. */
const storageOf = (page: Page): Promise<Logins['origins']> =>
  page
    .evaluate<Logins['origins']>(
      '[{ origin, localStorage: Object.entries(localStorage).map(([name, value]) => ({ name, value })) }]',
    )
    .catch(() => []);

async function trackLogins(context: BrowserContext, { origins }: Logins): Promise<Browser['loginChanges']> {
  const readCookies = async (): Promise<Map<string, Logins['cookies'][number]>> =>
    new Map((await context.cookies()).map((cookie) => [cookieKey(cookie), cookie]));
  let known = await readCookies();
  const stored = new Map(origins.map(({ origin, localStorage }) => [origin, new Set(localStorage)]));

  return async (page) => {
    const [now, sites] = await Promise.all([readCookies(), page ? storageOf(page) : []]);
    const changes = {
      cookies: [...now.values()].filter((cookie) => !isDeepStrictEqual(known.get(cookieKey(cookie)), cookie)),
      removed: [...known.values()].filter((cookie) => !now.has(cookieKey(cookie))),
      origins: sites.filter(
        (site) => !isDeepStrictEqual(stored.get(site.origin) ?? new Set(), new Set(site.localStorage)),
      ),
    };
    known = now;
    for (const { origin, localStorage } of sites) stored.set(origin, new Set(localStorage));
    return changes;
  };
}

/** With `display` it has a window. */
export async function openBrowser(
  { executable, policy }: BrowserSpec,
  logins: Logins,
  display?: Record<string, string>,
): Promise<Browser> {
  const browser = await chromium
    .launch({
      executablePath: executable,
      headless: !display,
      args: FLAGS,
      env: { ...baseEnvironment(), ...display, TROUPE_SCOPE: process.env.TROUPE_SCOPE },
      // Chromium has no sandbox for root.
      chromiumSandbox: process.getuid?.() !== 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 60_000,
    })
    .catch((error: unknown) => {
      throw new Refusal(
        `${executable} did not start: ${firstLine(error)}`,
        `${executable} 未能启动：${firstLine(error)}`,
      );
    });
  try {
    const notes = new Set<string>();
    const proxy = await startProxy(policy, (reason) => notes.add(reason));
    browser.on('disconnected', () => void proxy.close(true));
    const context = await browser.newContext({
      // Without this rule Chromium reaches loopback and link-local addresses directly.
      proxy: { server: `http://127.0.0.1:${proxy.port}`, bypass: '<-loopback>' },
      storageState: logins,
      acceptDownloads: false,
      viewport: display ? null : { width: 1280, height: 800 },
    });
    return {
      context,
      notes,
      loginChanges: await trackLogins(context, logins),
      isOpen: () => browser.isConnected(),
      close: () => browser.close(),
    };
  } catch (error) {
    await browser.close();
    throw error;
  }
}
