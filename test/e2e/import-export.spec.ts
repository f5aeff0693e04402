import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '#test/e2e/support/app.ts';
import { expectAccessible } from '#test/e2e/support/axe.ts';
import { pickAlways } from '#test/e2e/support/dialogs.ts';
import { HERMES_FILES } from '#test/support/hermes.ts';

test('first run offers to move in from Hermes, and the team is then exported and imported again', async ({
  launch,
  folder,
}) => {
  const hermes = join(folder, 'hermes');
  for (const [path, text] of Object.entries(HERMES_FILES)) {
    mkdirSync(dirname(join(hermes, path)), { recursive: true });
    writeFileSync(join(hermes, path), text);
  }
  const { app, page, call } = await launch({ team: null, env: { HERMES_HOME: hermes } });
  const dialog = page.getByRole('dialog');
  const press = (name: string) => dialog.getByRole('button', { name, exact: true }).click();

  await page.getByRole('button', { name: 'Move in from Hermes' }).click();
  await expect(dialog.getByRole('list', { name: 'What will be added' })).toContainText('3 memories');
  await dialog.getByText(/^Left out/).click();
  await expect(dialog.getByText('ANTHROPIC_TOKEN, auth.json')).toBeVisible();
  await expectAccessible(page);
  expect(await call('profile.list', {})).toHaveLength(1);
  await press('Import');
  await expect(dialog).toContainText(/spending now stops at .*10M tokens a day/);
  await press('Done');
  const team = page.getByRole('list', { name: 'Team' });
  await expect(team).toContainText('侦察员');

  await call('board.pause', { paused: true });
  await call('task.create', { title: 'Carry on', assignee: 'scout' });
  const file = join(folder, 'team.tar.gz');
  await pickAlways(app, file);
  await page.getByRole('navigation').getByText('Settings', { exact: true }).click();
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  await dialog.getByRole('switch', { name: 'Include keys and tokens' }).click();
  await press('Export');
  await expect(dialog.getByRole('status')).toContainText(file);
  await press('Done');

  await page.getByRole('button', { name: 'Choose a file' }).click();
  await expect(dialog).toContainText('scout-2 was scout');
  await press('Import');
  await press('Done');
  await expect(team.getByRole('listitem')).toHaveCount(4);
  expect(await call('secret.list', { profile: 'scout-2' })).toEqual(['ZAI_API_KEY']);

  await test.step('in a new home its task comes paused, is counted in the Inbox, and is started later', async () => {
    await app.close();
    const next = await launch({ team: null, env: { TROUPE_HOME: join(folder, 'next-home') } });
    await pickAlways(next.app, file);
    const click = (name: string) => next.page.getByRole('button', { name, exact: true }).click();
    await click('Import…');
    await next.page.getByRole('menuitem', { name: 'Import an archive' }).click();
    await click('Import');
    await click('Done');
    await next.call('board.pause', { paused: true });
    await click('Inbox');
    await expect(next.page.getByText('1 task is on hold')).toBeVisible();
    await click('Settings');
    await click('Start imported tasks');
    await expect(next.page.getByText('Started 1 task.')).toBeVisible();
    expect(await next.call('task.list', {})).toMatchObject([{ title: 'Carry on', status: 'ready' }]);
  });
});
