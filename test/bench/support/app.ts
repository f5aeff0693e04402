// The app, started as a person starts it. Playwright joins only once it is up, so that it slows no launch.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Locator, type Page } from 'playwright';
import { expect, onTestFinished } from 'vitest';
import { windowFlags } from '../../../build/runtime.js';
import { root } from '../../../build/script.js';
import { limit } from './figures.ts';

const UNDISTURBED_MS = 2000;

export const EMPTY_APP = join(import.meta.dirname, 'empty-app/index.js');

export async function openApp(home: string, entry = root) {
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env;
  const env = {
    ...inherited,
    TROUPE_HOME: home,
    XDG_CONFIG_HOME: join(home, '..'),
    TERM: 'xterm',
    LANGUAGE: 'en_US',
  };
  const started = Date.now();
  const app = spawn(
    process.execPath,
    [...windowFlags(process.execPath), '--remote-debugging-port=0', entry],
    {
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  const exited = once(app, 'exit');
  async function close(): Promise<void> {
    app.kill();
    await exited;
  }
  onTestFinished(close);

  let log = '';
  app.stderr.on('data', (text) => (log += text));
  await sleep(UNDISTURBED_MS);
  await expect.poll(() => log).toMatch(/ws:\S+\n/);
  const browser = await chromium.connectOverCDP(/ws:\S+/.exec(log)![0]);
  const context = browser.contexts()[0]!;
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  const usable = await page.waitForFunction(() => {
    const [mark] = performance.getEntriesByName('usable');
    return mark && performance.timeOrigin + mark.startTime;
  });
  return { page, pid: app.pid!, close, browser, launchMs: (await usable.jsonValue())! - started };
}

export async function timeLaunch(home: string, entry?: string): Promise<number> {
  const { launchMs, close } = await openApp(home, entry);
  await close();
  return launchMs;
}

/** For the bare mouse. A locator runs on the page's thread, so none may be used while that thread is timed. */
export async function pointIn(element: Locator, down = 0.5, across = 0.5): Promise<[x: number, y: number]> {
  const { x, y, width, height } = (await element.boundingBox())!;
  return [x + width * across, y + height * down];
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds, by the clock and on the processor. */
  dur?: number;
  tdur?: number;
  args: { name?: string };
}

/** Reports the longest task on the page's thread while `work` goes on, from Chromium's own trace. */
export async function limitTasks(measure: string, page: Page, work: () => Promise<void>): Promise<void> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ['toplevel'] });
  await work();
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  const thread = events.find(({ args }) => args.name === 'CrRendererMain')!;
  const tasks = events.filter(({ pid, tid }) => pid === thread.pid && tid === thread.tid);
  const longest = (clock: 'dur' | 'tdur'): number =>
    tasks.reduce((most, task) => Math.max(most, task[clock] ?? 0), 0) / 1000;
  limit(`${measure}: longest task`, longest('dur'), 'ms', 50);
  limit('  without its waits for a processor', longest('tdur'), 'ms', 50);
}
