import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { everything } from '../support/everything.ts';
import { serveMcp, toolNamed } from '../support/mcp-site.ts';
import { json, serveSite } from '../support/site.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

const closers: (() => void)[] = [];
test.afterEach(() => closers.forEach((close) => close()));

test('search, the browser and an MCP server are set up from the settings', async ({ launch, folder }) => {
  const site = await serveSite(
    {
      '/search': json({ results: [{ title: 'Sunny', url: 'https://sky.example', content: '' }] }),
      // The page stands in for the person, who signs in and closes the window.
      '/login': '<script>document.cookie = "user=me"; close()</script>',
    },
    (close) => closers.push(close),
  );
  const { page, desktop, call } = await launch({ team: ['coder'] });
  await desktop('window.main', { route: { screen: 'profile', profile: 'coder' } });
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();

  await tab('Tools');
  await expect(page.getByText('Searching needs a search service')).toBeVisible();

  await tab('Web');
  await page.getByLabel('Search service').click();
  await page.getByRole('option', { name: 'SearXNG' }).click();
  await page.getByLabel('Address', { exact: true }).fill(site.url);
  await page.keyboard.press('Enter');
  await expect.poll(() => call('config.get', { profile: 'coder', key: 'web.searxng_url' })).toBe(site.url);
  await press('Try a search');
  await expect(page.getByText('The first result is “Sunny”')).toBeVisible();

  await page.getByLabel('Allow only these').fill(site.host);
  await page.getByLabel('Let this agent use a browser').click();
  const program = join(folder, 'browser');
  const { browser } = await call('web.status', { profile: 'coder' });
  writeFileSync(
    program,
    `#!/bin/sh\nexec "${browser}" --blink-settings=allowScriptsToCloseWindows=true "$@"`,
    { mode: 0o755 },
  );
  await page.getByLabel('Browser program').fill(program);
  await page.getByLabel('Sign in to a site for it').fill(`${site.url}/login`);
  await expect.poll(() => call('web.status', { profile: 'coder' })).toMatchObject({ browser: program });
  await press('Open browser');
  await expect(page.getByRole('button', { name: 'Forget 127.0.0.1' })).toBeVisible();
  await expectAccessible(page);

  await tab('MCP');
  await press('Add a server');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('everything');
  await dialog.getByLabel('Program').fill('no-such-program');
  await press('Save and connect');
  await expect(dialog.getByRole('alert')).toContainText('no-such-program was not found');
  await expectAccessible(page);
  await dialog.getByLabel('Program').fill(everything.command);
  await dialog.getByLabel('Arguments').fill(everything.args.join('\n'));
  await press('Save and connect');
  await page.getByText(/^\d+ of \d+ tools on$/).click();
  await page.getByRole('switch', { name: 'echo' }).click();
  await expect
    .poll(() => call('config.get', { profile: 'coder', key: 'mcp_servers.everything.tools.exclude' }))
    .toEqual(['echo']);
  await expectAccessible(page);
});

test('a pasted server is signed in to through the browser', async ({ launch }) => {
  const { url } = await serveMcp({ tools: [toolNamed('who')], signIn: true }, (close) => closers.push(close));
  const { app, page, desktop } = await launch({ team: ['coder'] });
  await app.evaluate(
    ({ shell }) => void (shell.openExternal = async (address) => void (await fetch(address))),
  );
  await desktop('window.main', { route: { screen: 'profile', profile: 'coder' } });
  await page.getByRole('tab', { name: 'MCP' }).click();
  await page.getByRole('button', { name: 'Paste JSON' }).click();
  await page.getByRole('textbox').fill(JSON.stringify({ mcpServers: { site: { url } } }));
  await page.getByRole('button', { name: 'Save and connect' }).click();
  await page.getByRole('button', { name: 'Sign in to site' }).click();
  await expect(page.getByText('1 of 1 tools on')).toBeVisible();
  await page.getByRole('button', { name: 'Sign out of site' }).click();
  await expect(page.getByRole('button', { name: 'Sign in to site' })).toBeVisible();
});
