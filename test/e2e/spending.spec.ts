import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { pickAlways } from '#test/e2e/support/dialogs.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

const usage = { inputTokens: 40_000, cachedTokens: 30_000, outputTokens: 1000, cost: 0.3 };
const script: Script = ({ step }) => ({
  usage,
  calls: [
    step === 0
      ? { name: 'terminal', args: { command: 'echo looked' } }
      : { name: 'kanban_complete', args: { summary: 'Three releases, none urgent.' } },
  ],
});

test('a schedule is made and fired, its task is topped up, and its cost is charted', async ({
  launch,
  folder,
}) => {
  const { app, page, call } = await launch({ script, team: ['researcher'] });
  const goTo = (name: string) => page.getByRole('navigation').getByRole('button', { name }).click();

  await goTo('Usage');
  await page.getByLabel('Dollars for one task').fill('0.31');
  await page.keyboard.press('Enter');
  await expect.poll(() => call('config.get', { profile: 'default', key: 'budget.task_cost' })).toBe(0.31);

  await goTo('Schedules');
  await page.getByRole('button', { name: 'New schedule' }).click();
  await page.getByLabel('What to do').fill('Sum up the releases');
  await page.getByRole('button', { name: 'Mondays at 9:00' }).click();
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Next: Mon');
  await page.getByLabel('When', { exact: true }).fill('0 25 * * *');
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('is not a schedule');
  await page.getByLabel('When', { exact: true }).fill('2040-01-31 09:00');
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Tue, Jan 31, 2040, 09:00');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: 'More about Sum up the releases' }).click();
  await page.getByRole('menuitem', { name: 'Run now' }).click();
  await expect(page.getByRole('group', { name: 'Latest runs' })).toContainText('needs you');
  await expectAccessible(page);

  await goTo('Board');
  await expect(page.getByRole('group', { name: 'Sum up the releases' })).toContainText('Top up');
  await expect(page.getByRole('group', { name: 'Sum up the releases' })).not.toContainText(/t_[\da-f]{8}/);
  await goTo('Inbox');
  await expect(page.getByRole('group', { name: 'Out of budget' })).toContainText('$0.30 of $0.31');
  await expect(page.getByRole('group', { name: 'Out of budget' })).toContainText(
    'task “Sum up the releases”',
  );
  await page.getByLabel('Another amount, in dollars').fill('$2');
  await page.getByRole('button', { name: 'Top up' }).click();
  await expect(page.getByRole('region', { name: 'What has happened' })).toContainText('Three releases');

  await goTo('Usage');
  await page.getByRole('radio', { name: 'Task' }).click();
  await expect(page.getByRole('row', { name: /Sum up the releases/ })).toContainText(['$0.6082K75%2']);
  await expect(page.locator('.recharts-bar-rectangle')).toHaveCount(3);
  await expectAccessible(page);
  const file = join(folder, 'usage.csv');
  await pickAlways(app, file);
  await page.getByRole('button', { name: 'Export CSV' }).click();
  await expect
    .poll(() => readFile(file, 'utf8').catch(() => ''))
    .toContain('Sum up the releases,2,80000,60000,2000,0.6');
});

test('the default caps are shown and switched off, and a price that is entered is charged', async ({
  launch,
}) => {
  const { page, call, desktop } = await launch({
    script: () => ({ text: 'Hello.', usage: { inputTokens: 5_400_000, outputTokens: 0 } }),
    team: [],
  });
  const goTo = (name: string) => page.getByRole('navigation').getByRole('button', { name }).click();
  const chat = async () => {
    const { id } = await call('chat.send', { profile: 'default', text: 'Hi' });
    await call('chat.wait', { profile: 'default', session: id });
  };

  await chat();
  await goTo('Today 5.4M of 10M tokens');
  const caps = page.getByRole('list', { name: 'Budget' });
  await expect(caps).toContainText('$0.00 of $10.00');
  await page.getByLabel('Tokens a day').fill('none');
  await page.keyboard.press('Enter');
  await expect(caps).toContainText('No price is known for scripted');

  await desktop('window.main', { route: { screen: 'profile', profile: 'default' } });
  await page.getByRole('tab', { name: 'Model' }).click();
  const price = page.getByRole('group', { name: 'Price, in dollars' });
  await price.getByLabel('Input', { exact: true }).fill('0.5');
  await price.getByLabel('Output').fill('2');
  await page.keyboard.press('Enter');
  await expect
    .poll(() => call('config.get', { profile: 'default', key: 'model.price' }))
    .toEqual({ input: 0.5, output: 2 });
  await expectAccessible(page);
  await chat();
  await expect(page.getByRole('navigation')).toContainText('$2.70 of $10.00');
});
