import type { Script } from '#host/edges/tour/scripted-model.ts';
import { calls } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

const usage = { inputTokens: 4000, outputTokens: 100, cost: 0.25 };
const script: Script = ({ messages }) => ({
  usage,
  ...(messages[0]!.text.includes('Two new kettles')
    ? calls('kanban_complete', { summary: 'No news.', quiet: true })
    : calls('kanban_complete', { summary: 'Two new kettles.' })),
});

test('a schedule starts from a template, outlives Esc, and shows its results and cost', async ({
  launch,
}) => {
  const { page, call } = await launch({ script });
  await page.getByRole('navigation').getByRole('button', { name: 'Schedules' }).click();
  await page.getByRole('button', { name: 'Morning digest' }).click();
  await page.getByLabel('When', { exact: true }).fill('every day at 9');
  await page.getByLabel('Time zone').fill('Asia/Kathmandu');
  await page.getByText('More options').click();
  await page.getByLabel('Only if this command succeeds').fill('echo kettles');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Morning digest' }).click();
  await expect(page.getByLabel('When', { exact: true })).toHaveValue('every day at 9');
  await page.getByRole('button', { name: 'Save' }).click();

  const row = page.getByRole('listitem').filter({ hasText: 'Morning digest' });
  await expect(row).toContainText(/\(Asia\/Kath?mandu\) · Next .*09:00.*echo kettles/);
  for (const outcome of ['done', 'nothing to report']) {
    await row.getByRole('button', { name: 'More about Morning digest' }).click();
    await page.getByRole('menuitem', { name: 'Run now' }).click();
    await expect(row.getByRole('group', { name: 'Latest runs' })).toContainText(outcome);
  }
  await expect(row).toContainText(/\$0\.50 so far.*Last result.*Two new kettles/);
  await row.getByRole('button', { name: 'History' }).click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toContainText([
    '$0.25No news.',
    'Two new kettles.',
  ]);
  await expectAccessible(page);
  expect(await call('task.list', {})).toHaveLength(1);
});
