import type { Turn } from '#host/edges/tour/scripted-model.ts';
import { calls, done, lastText, shell } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { chatIn } from './support/chat.ts';

const profile = 'coder';

test('a chat says what is going on, and loses nothing', async ({ launch }) => {
  const names: Turn[] = ['Call it Ash.', { status: 400 }, 'Call it Birch.'];
  let answerLate: (turn: Turn) => void;
  const late = new Promise<Turn>((resolve) => (answerLate = resolve));
  const stumbles: Turn[] = [{ status: 500 }, { fault: 'hang' }];
  const replies: Record<string, () => Turn | Promise<Turn>> = {
    'Name it': () => names.shift()!,
    'Ask me': () => calls('clarify', { question: 'Which site?' }),
    Build: () => shell('echo compiled 3 of 9; sleep 600'),
    Ramble: () => ({ text: 'Half a', fault: 'hang' }),
    Stumble: () => stumbles.shift()!,
    'Fail later': () => late,
  };
  const { app, page, call } = await launch({
    team: [profile],
    script(request) {
      if (request.tools.includes('kanban_complete')) return done('Planted it.');
      return replies[lastText(request)]?.() ?? `Re: ${lastText(request)}`;
    },
  });
  const { composer, log, button, say } = chatIn(page);
  const idle = () => expect(button('Stop')).toBeHidden();
  const replyWith = (text: string) => log.locator('[data-message=assistant]', { hasText: text });
  const agent = page.locator(`[data-agent=${profile}]`).first();
  await agent.click();

  await test.step('a reply outlives another try, and can be gone back to', async () => {
    await say('Name it');
    await button('Try again').click();
    await log.getByRole('alert').waitFor();
    await expect(replyWith('Call it Ash.')).toBeVisible();
    await log.getByRole('alert').getByRole('button', { name: 'Try again' }).click();
    await expect(replyWith('Call it Birch.')).toBeVisible();
    await button('Earlier reply Call it Ash.').click();
    await button('Go back to this reply').click();
    await expect(replyWith('Call it Ash.')).toBeVisible();
    await expect(composer).toBeFocused();
  });

  await test.step('the words that a command does not take stay in the composer', async () => {
    await say('/model scripted and be brief');
    await expect(composer).toHaveValue('and be brief');
  });

  await test.step('the words after /retry and /new are sent', async () => {
    await say('/retry but shorter');
    await expect(replyWith('Re: but shorter')).toBeVisible();
    await say('/new Ask me');
    await expect(log).not.toContainText('Name it');
    await expect(log.getByText('Which site?').first()).toBeVisible();
  });

  await test.step('an answer gets a bubble, and goes into a task that is linked and reports back', async () => {
    await say('Staging');
    await expect(log.getByText('Staging', { exact: true })).toBeVisible();
    await say('/task Plant it');
    await expect(page.getByRole('dialog').getByLabel('Description')).toHaveValue(
      /Which site\?\s+\S+ Staging/,
    );
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^Create/ })
      .click();
    await expect(log.getByRole('region', { name: 'Made a task' })).toContainText(/Plant it.*Planted it/);
    await expect(replyWith('Planted it.')).toBeVisible();
    await idle();
  });

  await test.step('one message is made a task', async () => {
    await log.locator('[data-message=user]').getByRole('button', { name: 'Make this a task' }).click();
    await expect(page.getByRole('dialog').getByLabel('Description')).toHaveValue('Ask me');
    await page.keyboard.press('Escape');
  });

  await test.step('a command shows its output while it runs, and reads as stopped', async () => {
    await say('Build');
    await expect(log.getByRole('region', { name: 'Output so far' })).toHaveText('compiled 3 of 9');
    await expectAccessible(page);
    await button('Stop').click();
    await expect(button(/^Run echo.* Stopped$/)).toBeVisible();
    await idle();
  });

  await test.step('a stopped reply says so, and goes on', async () => {
    await say('Ramble');
    await log.getByText('Half a').waitFor();
    await button('Stop').click();
    await expect(replyWith('Half a')).toContainText('You stopped this reply');
    await button('Go on').click();
    await expect(replyWith('Continue from there')).toBeVisible();
    await idle();
  });

  await test.step('the same search hit opens twice', async () => {
    await page.setViewportSize({ width: 900, height: 600 });
    for (let round = 0; round < 2; round += 1) {
      await expect(log.getByText('Ask me')).not.toBeInViewport();
      await page.getByTitle('Conversations').click();
      await page.getByRole('searchbox').fill('site');
      await button(/^Ask me.*site/).click();
      await expect(log.getByText('Ask me')).toBeInViewport();
      await button('Jump to the latest').click();
    }
  });

  await test.step('a second attempt that hangs is timed, and is followed after typing over a draft', async () => {
    await say('Stumble');
    await expect(log.getByRole('status')).toHaveText(/^Trying again\. Last time: .*500.* \d+ ?s$/);
    await composer.fill('One');
    await composer.fill('Another');
    await button('Stop').click();
    await idle();
    await expect(button('Jump to the latest')).toBeHidden();
  });

  await test.step('the focus comes back from the palette and the terminal', async () => {
    await composer.press('Control+k');
    await page.getByRole('combobox').press('Escape');
    await expect(composer).toBeFocused();
    await composer.press('Control+`');
    await expect(page.locator('.xterm textarea')).toBeFocused();
    await button(/^Close /).click();
    await expect(composer).toBeFocused();
  });

  await test.step('a wait is timed, and a failure elsewhere is told clear of the composer', async () => {
    await say('Fail later');
    await expect(log.getByRole('status')).toHaveText(/Thinking \d+ ?s/);
    await button('New chat').click();
    answerLate({ status: 400 });
    const toast = page.locator('[data-sonner-toast]', { hasText: 'could not answer in “Ask me”' });
    await expect(toast).toHaveAttribute('data-y-position', 'top');
    await expect(agent).toContainText('Could not answer');
    await toast.getByRole('button', { name: 'Open' }).click();
    await expect(log.getByRole('alert')).toBeVisible();
  });

  await test.step('with the window out of sight, a failure raises a notification', async () => {
    const titles = await app.evaluateHandle(({ BrowserWindow, Notification }) => {
      const shown: string[] = [];
      Notification.prototype.show = function (this: Electron.Notification) {
        shown.push(`${this.title}\n${this.body}`);
      };
      for (const window of BrowserWindow.getAllWindows()) window.hide();
      return shown;
    });
    await call('chat.send', { profile, text: 'Fail later' });
    await expect.poll(async () => String(await titles.jsonValue())).toContain('Failed: Fail later');
  });
});
