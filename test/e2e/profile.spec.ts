import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pickAlways } from '#test/e2e/support/dialogs.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

test('an agent is set up, edited by hand meanwhile, cloned and deleted from its settings', async ({
  launch,
}) => {
  const { page, home, model, desktop } = await launch({ team: ['coder'] });
  await desktop('window.main', { route: { screen: 'profile', profile: 'coder' } });
  const file = (name: string, profile = 'coder'): string => join(home, 'profiles', profile, name);
  const read = (name: string, profile?: string) => (): string =>
    existsSync(file(name, profile)) ? readFileSync(file(name, profile), 'utf8') : '';
  const tab = (name: string): Promise<void> => page.getByRole('tab', { name }).click();
  const press = (name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click();
  const dialog = page.getByRole('dialog');

  await page.getByLabel('What it is good at').fill('Writes code');
  await page.getByRole('radio', { name: 'Teal' }).click();
  await expect.poll(read('profile.yaml')).toMatch(/description: Writes code\ncolor: "#0f766e"/);

  await page.getByLabel('Display name').fill('Cody');
  await tab('Persona');
  await expect(page.getByRole('heading', { name: 'Cody' })).toBeVisible();
  const editor = page.getByRole('textbox', { name: 'Persona' });
  await editor.fill('# Mine');
  writeFileSync(file('SOUL.md'), 'By hand.');
  await expect(page.getByRole('alert')).toContainText('By hand.');
  await expect(page.getByRole('button', { name: 'Save', exact: true })).toBeDisabled();
  await expectAccessible(page);
  await press('Replace it with mine');
  await expect.poll(read('SOUL.md')).toBe('# Mine');
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  writeFileSync(file('SOUL.md'), 'By hand again.');
  await expect(editor).toHaveText('By hand again.');

  await tab('Model');
  await press('Change');
  await expectAccessible(page);
  await dialog.getByLabel('API key').fill('sk-right');
  await press('Save');
  await expect(page.getByRole('dialog')).toBeHidden();
  await press('Add a fallback');
  await dialog.getByLabel('Model', { exact: true }).fill('spare');
  await press('Save');
  await press('Test spare');
  await expect(page.getByText('The model answered.')).toBeVisible();
  expect(model.requests).toMatchObject([{ model: 'spare', key: 'sk-right' }]);
  await expectAccessible(page);

  await press('Options of spare');
  await dialog.getByLabel('Longest reply').fill('1');
  await page.keyboard.press('Escape');
  await expect(dialog.getByLabel('Longest reply')).toHaveValue('');
  await dialog.getByLabel('Context window').fill('8000');
  await press('Done');
  await expect.poll(read('config.yaml')).toMatch(/default: spare[^]*context_length: 8000/);

  await tab('Tools');
  await page.getByRole('switch', { name: 'Terminal' }).click();
  await expect(page.getByRole('switch', { name: 'Terminal' })).not.toBeChecked();
  expect(read('config.yaml')()).toContain('- file');
  await expectAccessible(page);

  await tab('Where it works');
  await page.getByLabel('Time limit').fill('soon');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Give a number');
  await expectAccessible(page);
  await page.getByLabel('Time limit').fill('');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Time limit')).toHaveValue('180');
  await page.getByLabel('Time limit').fill('45');
  await page.keyboard.press('Enter');
  await expect.poll(read('config.yaml')).toContain('timeout: 45');
  await press('Test');
  await expect(page.getByText(file('workspace'))).toBeVisible();

  await tab('Secrets');
  await press('Add a secret');
  await dialog.getByLabel('Name').fill('GITHUB_TOKEN');
  await dialog.getByLabel('Value').press('Enter');
  // Neither an Enter with no value nor a stray click closes the dialog.
  await page.mouse.click(5, 5);
  await dialog.getByLabel('Value').fill('gh-secret');
  await press('Save');
  await expect(page.getByRole('listitem').filter({ hasText: 'GITHUB_TOKEN' })).toBeVisible();
  expect(await page.content()).not.toMatch(/gh-secret|sk-right/);

  const good = read('config.yaml')();
  writeFileSync(file('config.yaml'), 'model:\n\tdefault: x\n');
  await expect(page.getByRole('alert')).toContainText('config.yaml, line 2');
  await expectAccessible(page);
  writeFileSync(file('config.yaml'), good);
  await expect(page.getByRole('alert')).toBeHidden();

  await press('Clone agent');
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused();
  await page.keyboard.type('tester');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'tester' })).toBeVisible();
  await expect(page.getByText('Copied:')).toContainText('GITHUB_TOKEN');
  await expectAccessible(page);
  await press('Drop the keys');
  await expect.poll(read('.env', 'tester')).toBe('');
  expect(read('.env')()).toContain('gh-secret');
  await press('Make default');
  await expect(page.getByText('This one')).toBeVisible();
  await press('Delete');
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect.poll(() => existsSync(file('', 'tester'))).toBe(false);
});

test('a model and its key go to every agent at once, but for one whose settings are broken', async ({
  launch,
}) => {
  const { page, home, model, call, desktop } = await launch({ team: ['coder', 'lead', 'writer'] });
  writeFileSync(join(home, 'profiles/lead/config.yaml'), 'model:\n\tdefault: x\n');
  await page.locator('[data-agent=lead]').click();
  await expect(page.getByRole('main')).toContainText('config.yaml, line 2');

  await desktop('window.main', { route: { screen: 'profile', profile: 'coder', tab: 'model' } });
  await page.getByRole('button', { name: 'Change' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('API key').fill('sk-new');
  await dialog.getByRole('checkbox', { name: 'Use it for every agent' }).click();
  await dialog.getByLabel('Model', { exact: true }).fill('newer');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toHaveText(/^Not saved for lead\. .*line 2/);
  for (const profile of ['default', 'coder', 'writer'])
    await call('model.testSaved', { profile, position: 0 });
  expect(model.requests).toMatchObject(Array.from({ length: 3 }, () => ({ model: 'newer', key: 'sk-new' })));
});

test('an agent’s conversations are exported as one file, and go with a full copy', async ({
  launch,
  folder,
}) => {
  const { app, page, call, desktop } = await launch({ team: ['coder'] });
  for (const text of ['First chat', 'Second chat']) {
    const { id } = await call('chat.send', { profile: 'coder', text });
    await call('chat.wait', { profile: 'coder', session: id });
  }
  const file = join(folder, 'all.jsonl');
  await pickAlways(app, file);
  await desktop('window.main', { route: { screen: 'profile', profile: 'coder' } });
  await page.getByRole('button', { name: 'Export all' }).click();
  await page.getByRole('menuitem', { name: 'ShareGPT' }).click();
  await expect
    .poll(() => (existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : []))
    .toEqual([expect.stringContaining('First chat'), expect.stringContaining('Second chat')]);

  await page.getByRole('button', { name: 'Clone everything' }).click();
  await expect(page.getByText('Copied:')).toContainText('history');
  expect(await call('session.list', { profile: 'coder-2' })).toHaveLength(2);
});
