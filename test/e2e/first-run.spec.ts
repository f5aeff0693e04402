import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startScriptedModel } from '#host/edges/tour/scripted-model.ts';
import { startLocalServer } from '#test/support/local-server.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

test('first run refuses a wrong key, lists and tests a model, and makes the chosen team', async ({
  launch,
}) => {
  const provider = await startScriptedModel(() => 'Hello.', {
    keys: ['right-key'],
    models: ['large', 'small'],
  });
  const { page, home } = await launch({ team: null, env: { DEEPSEEK_API_KEY: 'from-environment' } });
  await expect(page.getByText('Leave empty to use DEEPSEEK_API_KEY from your environment.')).toBeVisible();

  await page.getByLabel('Provider').click();
  await page.getByRole('option', { name: 'Another OpenAI-compatible server' }).click();
  await page.getByLabel('Server address').fill(provider.url);
  await page.getByLabel('API key').fill('wrong-key');
  await page.getByRole('button', { name: 'List models' }).click();
  await expect(page.getByRole('alert')).toContainText('key');

  await page.getByLabel('Model', { exact: true }).fill('s');
  await page.getByRole('button', { name: 'Start' }).click();
  await expect(page.locator('footer').getByRole('alert')).toContainText('key');

  await page.getByLabel('API key').fill('right-key');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await page.getByRole('button', { name: 'List models' }).click();
  await page.getByRole('button', { name: 'small' }).click();
  await page.getByRole('button', { name: 'Test', exact: true }).click();
  await expect(page.getByText('The model answered.')).toBeVisible();
  await page.getByRole('checkbox', { name: /^coder/ }).click();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Start' }).click();

  const team = page.getByRole('list', { name: 'Team' });
  await expect(team.getByRole('listitem')).toHaveCount(5);
  await expect(team).not.toContainText('coder');
  expect(readFileSync(join(home, 'profiles/writer/.env'), 'utf8')).toContain('right-key');
  expect(readFileSync(join(home, 'profiles/writer/config.yaml'), 'utf8')).toContain('small');

  await page.getByRole('button', { name: 'Add an agent' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name', { exact: true }).fill('Not a name');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('Not a name');
  await expectAccessible(page);
  await dialog.getByLabel('Name', { exact: true }).fill('translator');
  await dialog.getByLabel('Display name').fill('翻译');
  await page.keyboard.press('Enter');
  await expect(team.locator('[data-agent=translator]')).toContainText('翻译');
  await provider.close();
});

test('the tour is offered at first run, and leaving it finds the own home as it was', async ({ launch }) => {
  const { app, page, call, desktop } = await launch({ team: null });
  const touring = app.waitForEvent('window');
  await page.getByRole('button', { name: 'Take the tour' }).click({ noWaitAfter: true });
  const tour = await touring;
  await expect(tour.getByText('The model is scripted')).toBeVisible();
  const { home } = await desktop('app.state', {});
  expect(await call('goal.list', {})).toHaveLength(1);

  const leaving = app.waitForEvent('window');
  await tour.getByRole('button', { name: 'Leave the tour' }).click({ noWaitAfter: true });
  await expect((await leaving).getByRole('heading', { name: 'Welcome to Troupe' })).toBeVisible();
  expect(await call('task.list', {})).toEqual([]);
  expect(existsSync(dirname(home))).toBe(false);
});

test('the tour speaks the language that was picked at first run', async ({ launch }) => {
  const { app, page, desktop } = await launch({ team: null });
  await desktop('app.prefer', { language: 'zh' });
  const touring = app.waitForEvent('window');
  await page.getByRole('button', { name: '先看看演示' }).click({ noWaitAfter: true });
  const tour = await touring;
  await expect(tour.getByRole('list', { name: '团队' })).toContainText('研究员');
  await expect(tour.getByText('做一份面包店的周报').first()).toBeVisible();
});

test('--tour starts its job in a throw-away home and leaves nothing behind', async ({ launch }) => {
  const { app, page, home, call, desktop } = await launch({ args: ['--tour'] });
  await expect(page.getByText('The model is scripted')).toBeVisible();
  await expect.poll(() => call('task.list', { status: 'running' })).not.toEqual([]);
  const tour = await desktop('app.state', {});
  await app.close();
  expect(existsSync(dirname(tour.home))).toBe(false);
  expect(readdirSync(home)).toEqual([]);
});

test('a home that cannot be opened says why, and is left untouched', async ({ launch, folder }) => {
  // The header of a SQLite file with no tables, whose user_version is far ahead.
  const database = Buffer.alloc(512);
  database.write('SQLite format 3\0');
  database.set([2, 0, 1, 1, 0, 64, 32, 32], 16);
  database.writeUInt32BE(9999, 60);
  database.set([13, 0, 0, 0, 0, 2, 0], 100);
  const path = join(folder, 'home/kanban.db');
  writeFileSync(path, database);

  const { page } = await launch({ team: null });
  await expect(page.getByRole('heading', { name: 'Troupe cannot open your team' })).toBeVisible();
  await expect(page.getByText('newer version')).toBeVisible();
  await expectAccessible(page);
  expect(readFileSync(path)).toEqual(database);
});

test('first run offers the local server that is running, and says when its window is too small', async ({
  launch,
}) => {
  const model = await startScriptedModel(() => 'Hello.', { models: ['nomic-embed-text', 'scripted'] });
  const window = { size: 4096 };
  const ollama = await startLocalServer(model.url, 'ollama', window);
  const { page } = await launch({
    team: null,
    env: { TROUPE_LOCAL_SERVERS: 'ollama', OLLAMA_HOST: ollama.address },
  });
  await page.getByRole('button', { name: 'Use Ollama' }).waitFor();
  await page.getByRole('button', { name: 'Use Ollama' }).click();
  await page.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByRole('alert')).toContainText('only 4096 tokens');
  window.size = 32_768;
  await page.getByRole('button', { name: 'Test', exact: true }).click();
  await expect(page.getByText('Its context window is 32,768 tokens.')).toBeVisible();
  ollama.close();
  await model.close();
});
