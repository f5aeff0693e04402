// Clicks and forms do what they show, once, and lose no typing. The tests share one app, which the first one sets up.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import type { Route } from '#shared/desktop.ts';
import { inTurn, lastText, shell } from '#test/support/turns.ts';
import { expect, sharedApp, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';
import { pickAlways } from './support/dialogs.ts';

const app = sharedApp({
  team: null,
  env: { HERMES_HOME: 'nowhere' },
  script: inTurn((request) => shell(lastText(request)), 'Done.'),
});

const button = (name: string) => app().page.getByRole('button', { name, exact: true });
const field = (name: string) => app().page.getByLabel(name, { exact: true });
const dialog = (name?: string) => app().page.getByRole('dialog', { name });
const press = (key: string) => app().page.keyboard.press(key);
const go = (route: Route) => app().desktop('window.main', { route });

test.describe('at first run', () => {
  test('a Hermes home that was not found can be pointed at', async () => {
    const hermes = join(app().folder, 'elsewhere');
    mkdirSync(join(hermes, 'memories'), { recursive: true });
    await pickAlways(app().app, hermes);
    await button('Import…').click();
    await app().page.getByRole('menuitem', { name: 'Move in from Hermes' }).click();
    await expect(dialog()).toContainText('Hermes is not in its usual place');
    await button('Choose a folder').click();
    await expect(dialog()).toContainText(hermes);
    await expect(dialog().getByRole('alert')).toBeHidden();
    await button('Cancel').click();
  });

  test('another language keeps the form', async () => {
    await field('API key').fill('sk-typed');
    await app()
      .page.getByRole('checkbox', { name: /^writer/ })
      .click();
    await app().page.getByRole('radio', { name: '中文' }).click();
    await expect(field('API 密钥')).toHaveValue('sk-typed');
    await app().page.getByRole('radio', { name: 'English' }).click();
    await expect(app().page.getByRole('checkbox', { name: /^writer/ })).not.toBeChecked();
  });

  test('Enter after the model’s name starts', async () => {
    const { page, model } = app();
    await boardOf(page).choose(field('Provider'), 'Another OpenAI-compatible server');
    await field('Server address').fill(model.url);
    await page.getByLabel('API key').fill('sk-right');
    await field('Model').fill('scripted');
    await press('Enter');
    await expect(page.getByRole('list', { name: 'Team' })).toBeVisible();
  });
});

test.describe('with a team', () => {
  test.beforeAll(async () => {
    const { call, model } = app();
    const connection = {
      provider: 'custom',
      baseUrl: model.url,
      key: { from: 'typed', value: 'sk-right' },
    } as const;
    if ((await call('setup.state', {})).needed)
      await call('setup.finish', { connection, model: 'scripted', team: ['coder', 'lead'] });
    await call('board.pause', { paused: true });
  });

  /** The second click comes once the list has closed up, and finds the next such button under the pointer. */
  async function slowDoubleClick(buttons: Locator) {
    const { mouse } = app().page;
    await expect(buttons).toHaveCount(2);
    const first = await buttons.first().boundingBox();
    await buttons.first().click();
    await expect(buttons).toHaveCount(1);
    expect(await buttons.boundingBox()).toEqual(first);
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
  }

  test('a double click allows one command', async () => {
    const { call, folder } = app();
    for (const name of ['one', 'two']) {
      mkdirSync(join(folder, name));
      await call('chat.send', { profile: 'coder', text: `rm -rf ${join(folder, name)}` });
    }
    await go({ screen: 'inbox' });
    await slowDoubleClick(button('Allow once'));
    expect(await call('inbox.list', {})).toHaveLength(1);
  });

  test('a double click deletes one memory', async () => {
    const owner = { profile: 'coder', target: 'user' } as const;
    for (const text of ['Likes tea', 'Likes rain']) await app().call('memory.add', { ...owner, text });
    await go({ screen: 'profile', profile: 'coder', tab: 'memory' });
    await slowDoubleClick(button('Remove'));
    expect(JSON.stringify((await app().call('memory.show', { profile: 'coder' })).files)).toContain(
      'Likes rain',
    );
  });

  test('a double click leaves open the dialog that it opened, with the focus', async () => {
    await go({ screen: 'board' });
    await button('New task').first().dblclick({ delay: 50 });
    await expect(field('Title')).toBeFocused();
    await press('Escape');
  });

  test('a shortcut opens its dialog once', async () => {
    await press('Control+Shift+N');
    await press('Control+Shift+N');
    await press('Escape');
    await expect(dialog()).toHaveCount(0);
  });

  test('Esc keeps the whole of a new task, until it is started over', async () => {
    await press('Control+Shift+N');
    await field('Title').fill('Half written');
    await boardOf(app().page).choose(dialog().getByLabel('Agent'), 'coder');
    await dialog().getByText('More options').click();
    await field('Folder to work in').fill(app().folder);
    await field('Checks').fill('npm test');
    await press('Escape');
    await press('Control+Shift+N');
    await expect(field('Title')).toHaveValue('Half written');
    await expect(dialog().getByLabel('Agent')).toContainText('coder');
    await expect(field('Folder to work in')).toHaveValue(app().folder);
    await expect(field('Checks')).toHaveValue('npm test');
    await button('Start over').click();
    await expect(field('Checks')).toBeEmpty();
    await press('Escape');
  });

  test('Esc asks before it drops the typing in any other form', async () => {
    await press('Control+Shift+A');
    await field('Name').fill('half');
    await press('Escape');
    await button('Keep editing').click();
    await expect(field('Name')).toHaveValue('half');
    await press('Escape');
    await button('Discard').click();
    await expect(dialog()).toHaveCount(0);
  });

  test('a task’s folder that is not there is asked about', async () => {
    const { call, folder } = app();
    await press('Control+Shift+N');
    await field('Title').fill('Tidy');
    await dialog().getByText('More options').click();
    await field('Folder to work in').fill(join(folder, 'hoem'));
    await button('Create').press('Enter');
    await dialog('Make a new folder?').getByRole('button', { name: 'Cancel' }).click();
    await expect(button('Create')).toBeFocused();
    await field('Folder to work in').fill(`${folder} `);
    await button('Create').click();
    await expect.poll(() => call('task.list', {})).toMatchObject([{ title: 'Tidy', workspace: folder }]);
    expect(existsSync(join(folder, 'hoem'))).toBe(false);
  });

  test('a refusal names tasks by their titles', async () => {
    const { call, page } = app();
    const { id } = await call('task.create', { title: 'Draft' });
    await go({ screen: 'board', task: id });
    await boardOf(page).panel.getByRole('button', { name: 'Archive' }).click();
    await button('Reopen').click();
    await call('task.reopen', { id });
    await dialog().getByRole('button', { name: 'Reopen' }).click();
    await expect(dialog().getByRole('alert')).toContainText('Task “Draft” is');
    await press('Escape');
  });

  test('a clone’s name is saved by Tab, and the next field keeps what is typed', async () => {
    const { call, page } = app();
    await go({ screen: 'profile', profile: 'coder' });
    await button('Clone agent').click();
    await expect(field('Name')).toHaveValue('coder-2');
    await page.keyboard.type('tester');
    await press('Tab');
    await page.keyboard.type('Tess');
    await expect(page).toHaveURL(/tester/);
    await page.keyboard.type('a');
    await press('Tab');
    await expect
      .poll(() => call('profile.show', { profile: 'tester' }))
      .toMatchObject({ displayName: 'Tessa' });
    await expect(page.getByText('was not saved')).toBeHidden();
  });

  test('the click that saves a clone’s name also drops its keys', async () => {
    const { call, page } = app();
    await go({ screen: 'profile', profile: 'coder' });
    await button('Clone agent').click();
    await expect(field('Name')).toHaveValue('coder-2');
    await page.keyboard.type('keyless');
    await button('Drop the keys').click();
    await expect(button('Drop the keys')).toBeHidden();
    await expect(page).toHaveURL(/keyless/);
    await expect.poll(() => call('secret.list', { profile: 'keyless' })).toEqual([]);
    expect(await call('secret.list', { profile: 'coder' })).not.toEqual([]);
  });

  test('the click that saves a field also tests with it, and the result stays', async () => {
    const { call, page } = app();
    await call('config.set', { profile: 'lead', values: { 'terminal.backend': 'ssh' } });
    await go({ screen: 'profile', profile: 'lead', tab: 'backend' });
    await field('Port').fill('2222');
    await button('Test').click();
    await expect.poll(() => call('config.get', { profile: 'lead', key: 'terminal.ssh_port' })).toBe(2222);
    await expect(page.getByRole('alert')).toContainText('No SSH host is set');
  });

  test('a search key is saved by leaving its field', async () => {
    const { call } = app();
    await call('config.set', { profile: 'lead', values: { 'web.backend': 'tavily' } });
    await go({ screen: 'profile', profile: 'lead', tab: 'web' });
    await field('API key').fill('tvly-typed');
    await press('Tab');
    await expect(field('API key')).toHaveValue('');
    expect((await call('profile.show', { profile: 'lead' })).secrets).toContain('TAVILY_API_KEY');
  });

  test('a slash after a model’s address keeps its key', async () => {
    const { call, model } = app();
    await go({ screen: 'profile', profile: 'coder', tab: 'model' });
    await button('Change').click();
    await field('Server address').fill('http://127.0.0.1:1/v1');
    await expect(dialog().getByRole('note')).toContainText(`the key for ${model.url} is no longer used`);
    await field('Server address').fill(`${model.url}/`);
    await expect(dialog().getByRole('note')).toBeHidden();
    await dialog().getByRole('button', { name: 'Save' }).click();
    await expect(dialog()).toBeHidden();
    await call('model.testSaved', { profile: 'coder', position: 0 });
    expect(model.requests.at(-1)).toMatchObject({ key: 'sk-right' });
  });

  test('an archive without keys says so, and takes a key once for all its agents', async () => {
    const { call, folder, page } = app();
    const file = join(folder, 'team.tar.gz');
    await call('archive.export', { file, history: false });
    await pickAlways(app().app, file);
    await go({ screen: 'settings' });
    await button('Choose a file').click();
    await expect(dialog()).toContainText('The archive does not hold CUSTOM_API_KEY');
    await button('Import').click();
    await field('CUSTOM_API_KEY').fill('sk-again');
    await press('Enter');
    await expect(button('Saved')).toBeVisible();
    await expectAccessible(page);
    for (const profile of ['coder-2', 'default-2'])
      expect(await call('secret.list', { profile })).toEqual(['CUSTOM_API_KEY']);
    await button('Done').click();
  });

  test('a task’s cap names the task by its title', async () => {
    const { call, page } = app();
    const { id } = await call('task.create', { title: 'Count the jars', maxCost: 2 });
    await go({ screen: 'board', task: id });
    await page.getByRole('tab', { name: 'Details' }).click();
    await expect(page.getByRole('list', { name: 'Budget' })).toContainText('Task “Count the jars”');
  });

  test('showing earlier work keeps the place in the history', async () => {
    const { call, page } = app();
    const chore = async (number: number) =>
      call('task.complete', { id: (await call('task.create', { title: `Chore ${number}` })).id });
    await Promise.all(Array.from({ length: 205 }, (_, number) => chore(number)));
    await go({ screen: 'history' });
    await page.getByRole('button', { name: /^Show \d+ earlier$/ }).click();
    const rows = page.getByRole('button', { name: /^Chore/ });
    await expect(rows).toHaveCount(205);
    await expect(rows.nth(199)).toBeInViewport();
  });
});
