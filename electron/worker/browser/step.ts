// The frame around every browser tool: find the conversation's page, act, wait for it to settle, and show it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialog, Download, Page, Request } from 'playwright';
import type { Image, ToolResult } from '#shared/session.ts';
import { clipped } from '#shared/text.ts';
import type { AddressPolicy } from '#shared/web.ts';
import { withDeadline } from '../tools/deadline.ts';
import type { ToolContext } from '../tools/tool.ts';
import { excerpt } from '../web/excerpt.ts';
import { admitUrl, webUrl } from '../web/guard.ts';
import { type Browser, firstLine, openBrowser } from './browser.ts';

const SNAPSHOT_CHARACTERS = 20_000;
const MAX_NOTES = 5;
const ACTION_MS = 10_000;
const NAVIGATION_MS = 45_000;
/** A page has settled when no request has been open for QUIET_MS. Some never do, and get SETTLE_MS. */
const QUIET_MS = 200;
const SETTLE_MS = 3000;
/** For a page whose script never yields, which no timeout of Playwright's covers. */
const STEP_SECONDS = 90;

interface Hands {
  page: Page;
  open(this: void, url: string): Promise<void>;
  acceptDialogs(this: void): void;
}

/** What to answer with: by default, a snapshot from its start. */
interface View {
  offset?: number;
  image?: Image;
}

export type Step<Args> = (args: Args, hands: Hands) => Promise<View | void>;

/** Runs `act`, then waits for the requests that it set off. */
async function settled<T>({ context }: Browser, act: () => Promise<T>): Promise<T> {
  const pending = new Set<Request>();
  let lastChange = 0;
  const began = (request: Request): void => void pending.add(request);
  const ended = (request: Request): void => {
    if (pending.delete(request)) lastChange = Date.now();
  };
  context.on('request', began).on('requestfinished', ended).on('requestfailed', ended);
  try {
    const result = await act();
    lastChange = Date.now();
    const deadline = lastChange + SETTLE_MS;
    while (Date.now() < deadline && (pending.size > 0 || Date.now() < lastChange + QUIET_MS)) {
      await sleep(QUIET_MS / 4);
    }
    return result;
  } finally {
    context.off('request', began).off('requestfinished', ended).off('requestfailed', ended);
  }
}

async function act<Args>(
  browser: Browser,
  policy: AddressPolicy,
  step: Step<Args>,
  args: Args,
): Promise<View | void> {
  const { context, notes } = browser;
  const page = context.pages().at(-1) ?? (await context.newPage());
  page.setDefaultTimeout(ACTION_MS);
  page.setDefaultNavigationTimeout(NAVIGATION_MS);

  let accepts = false;
  const answer = (dialog: Dialog): void => {
    const accept = accepts || dialog.type() === 'beforeunload';
    notes.add(`A dialog was ${accept ? 'accepted' : 'dismissed'}: ${clipped(dialog.message(), 300)}`);
    (accept ? dialog.accept() : dialog.dismiss()).catch(() => {});
  };
  const decline = (file: Download): void => void notes.add(`Not downloaded: ${file.url().slice(0, 300)}`);

  async function open(address: string): Promise<void> {
    const url = webUrl(address);
    await admitUrl(policy, url);
    const response = await page.goto(url.href, { waitUntil: 'domcontentloaded' });
    if (response && !response.ok())
      throw new Error(`The answer was ${response.status()} ${response.statusText()}`.trim());
  }

  page.on('dialog', answer).on('download', decline);
  try {
    return await settled(browser, () =>
      step(args, { page, open, acceptDialogs: () => void (accepts = true) }),
    );
  } finally {
    page.off('dialog', answer).off('download', decline);
  }
}

async function show(page: Page | undefined, { offset = 0, image }: View): Promise<ToolResult> {
  if (!page || page.url() === 'about:blank')
    return { text: 'No page is open. Open one with browser_navigate.' };
  const heading = `Page: ${await page.title()}\nURL: ${page.url()}`;
  if (image) return { text: heading, images: [image] };
  const tree = await page.ariaSnapshot({ mode: 'ai', timeout: ACTION_MS });
  return { text: `${heading}\n${excerpt(tree, offset, SNAPSHOT_CHARACTERS, 'browser_snapshot')}` };
}

export async function takeStep<Args>(
  step: Step<Args>,
  args: Args,
  { host, session, resources, signal }: ToolContext,
): Promise<ToolResult> {
  const spec = await host.browserSpec(session);
  const browser = await resources.get('browser', spec, async () =>
    openBrowser(spec, await host.readLogins(session)),
  );
  const newest = (): Page | undefined => browser.context.pages().at(-1);

  async function attempt(): Promise<ToolResult> {
    try {
      const view = await act(browser, spec.policy, step, args);
      return await show(newest(), view ?? {});
    } finally {
      if (browser.isOpen()) await host.storeLogins(session, await browser.loginChanges(newest()));
    }
  }

  const result = await withDeadline(attempt(), STEP_SECONDS, signal, () => {
    browser.notes.add(signal.aborted ? 'Stopped.' : 'The page hung, so the browser was closed.');
    void browser.close();
  }).catch((error: unknown): ToolResult => ({ text: firstLine(error), isError: true }));
  const notes = [...browser.notes].slice(-MAX_NOTES);
  browser.notes.clear();
  return { ...result, text: [...notes, result.text].join('\n') };
}
