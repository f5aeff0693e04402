import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { makeHome } from '#test/support/team.ts';
import { openApp } from './support/app.ts';
import { compare, medians } from './support/figures.ts';
import { bareRuntime } from './support/runtime.ts';

const ROUNDS = 7;
/** No person types a message sooner. */
const TYPING_MS = 1000;

test('send', async () => {
  let arrival = Promise.withResolvers<number>();
  let answers = 0;
  const agents = Array.from({ length: ROUNDS + 1 }, (_, n) => `agent${n}`);
  const { home } = await makeHome(
    () => {
      arrival.resolve(performance.timeOrigin + performance.now());
      return `Answer ${++answers}.`;
    },
    { agents },
  );
  const { page } = await openApp(home);
  await page.evaluate(() =>
    addEventListener('keydown', ({ timeStamp }) => performance.mark('key', { startTime: timeStamp }), true),
  );

  async function send(): Promise<number> {
    await page.getByRole('textbox', { name: 'Message' }).fill('Hello');
    await sleep(TYPING_MS);
    arrival = Promise.withResolvers();
    await page.keyboard.press('Enter');
    const arrived = await arrival.promise;
    await page.getByText(`Answer ${answers}.`).first().waitFor();
    return (
      arrived -
      (await page.evaluate(
        () => performance.timeOrigin + performance.getEntriesByName('key').at(-1)!.startTime,
      ))
    );
  }

  const { first, next, floor } = await medians(ROUNDS, {
    async first() {
      await page.locator(`[data-agent=${agents.shift()}]`).click();
      return send();
    },
    next: send,
    floor: () => sleep(TYPING_MS).then(bareRuntime),
  });
  compare('Send in the open app → request', next, ['the bare runtime', floor], 0.25);
  compare('  an agent’s first message', first, ['the bare runtime', floor], 0.25);
});
