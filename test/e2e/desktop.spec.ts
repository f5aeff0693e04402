import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

test('settings, the palette and the menus work, and the app comes back as it was left', async ({
  launch,
  folder,
}) => {
  const { app, page, home, desktop, command } = await launch({ team: ['writer'] });

  await test.step('each screen has a shortcut, in the sidebar’s order', async () => {
    for (const [at, name] of ['Inbox', 'Board', 'Goals', 'Schedules', 'Usage', 'Channels'].entries()) {
      await page.keyboard.press(`ControlOrMeta+${at + 1}`);
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
    }
  });

  await test.step('a shortcut opens the settings, which save as they change', async () => {
    await page.keyboard.press('ControlOrMeta+,');
    await page.getByLabel('Tasks at once', { exact: true }).fill('0');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('alert')).toHaveText('Enter a whole number, 1 or more.');
    await page.getByLabel('Tasks at once', { exact: true }).fill('3');
    await page.keyboard.press('Enter');
    await expect.poll(() => readFileSync(join(home, 'config.yaml'), 'utf8')).toContain('max_in_progress: 3');
    await expectAccessible(page);
  });

  await test.step('start at login writes and removes an autostart entry', async () => {
    if (process.platform !== 'linux') return;
    const entry = join(folder, 'config/autostart/troupe.desktop');
    const toggle = page.getByRole('switch', { name: 'Start at login' });
    await toggle.click();
    await expect(toggle).toBeChecked();
    expect(readFileSync(entry, 'utf8')).toMatch(/^Exec=.*TROUPE_HOME=.*"--hidden"$/m);
    await toggle.click();
    await expect.poll(() => existsSync(entry)).toBe(false);
  });

  await test.step('the palette changes theme and language, in the native menus too', async () => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox').fill('dark');
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(25, 25, 27)');
    await expectAccessible(page);
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox').fill('中文');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('heading', { name: '设置', exact: true })).toBeVisible();
    const label = await app.evaluate(({ Menu }) => {
      const item = Menu.getApplicationMenu()!.getMenuItemById('go.inbox')!;
      item.click();
      return item.label;
    });
    expect(label).toBe('收件箱');
    await expect(page.getByText('没有需要你处理的事')).toBeVisible();
  });

  const bounds = { x: 40, y: 50, width: 1000, height: 640 };
  await test.step('a second launch shows the closed window of the first', async () => {
    await app.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]!.setBounds(to), bounds);
    await expect.poll(() => page.evaluate(() => innerWidth)).toBe(bounds.width);
    await page.close();
    const reopened = app.waitForEvent('window');
    await promisify(execFile)(command.executablePath, command.args, { env: command.env });
    await expect((await reopened).getByText('没有需要你处理的事')).toBeVisible();
  });

  await test.step('windows and preferences survive a restart', async () => {
    await desktop('window.chat', { profile: 'writer' });
    await app.close();
    const next = await launch({ team: null });
    await expect.poll(() => next.app.windows().length).toBe(2);
    const urls = () => next.app.windows().map((window) => decodeURIComponent(window.url()));
    await expect
      .poll(urls)
      .toEqual(
        expect.arrayContaining([expect.stringMatching(/\?chat#.*writer/), expect.stringContaining('inbox')]),
      );
    expect(await next.app.evaluate(({ BrowserWindow }) => BrowserWindow.fromId(1)!.getBounds())).toEqual(
      bounds,
    );
    expect((await next.desktop('app.state', {})).preferences).toMatchObject({
      theme: 'dark',
      language: 'zh',
    });
  });
});

test('a page has no Node, loads nothing from elsewhere, and cannot leave the app', async ({
  launch,
  folder,
}) => {
  const shell = join(folder, 'login-shell');
  writeFileSync(shell, '#!/bin/sh\nPATH="/from/login:$PATH" LOGIN_SECRET=1 exec sh -c "$2"\n', {
    mode: 0o755,
  });
  const { app, page, model, desktop, call } = await launch({ team: [], env: { TERM: 'dumb', SHELL: shell } });

  await test.step('the login shell gives its PATH and nothing else', async () => {
    const { PATH, LOGIN_SECRET } = await app.evaluate(() => ({ ...process.env }));
    expect(PATH).toMatch(/^\/from\/login:/);
    expect(LOGIN_SECRET).toBeUndefined();
  });

  expect(await page.evaluate(() => ['require', 'process'].filter((name) => name in window))).toEqual([]);
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  const blocked = await page.evaluate(async (url) => {
    const directives = new Set<string>();
    const { promise, resolve } = Promise.withResolvers<string[]>();
    addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
      if (directives.add(effectiveDirective).size === 3) resolve([...directives].sort());
    });
    new Image().src = `${url}/picture.png`;
    document.body.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }));
    await fetch(url).catch(() => {});
    return promise;
  }, model.url);
  expect(blocked).toEqual(['connect-src', 'img-src', 'script-src-elem']);

  await expect(desktop('link.open', { url: 'file:///tmp' })).rejects.toThrow('only web and mail links');
  await expect(desktop('path.reveal', { path: join(folder, 'missing') })).rejects.toThrow(
    'There is nothing at',
  );
  await expect(desktop('app.prefer', { theme: 'pink' as never })).rejects.toThrow('Bad input to app.prefer');
  await expect(desktop('constructor' as never, {} as never)).rejects.toThrow('There is no method');
  await expect(call('task.create', { title: 7 as never })).rejects.toThrow('title');

  const opened = await app.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  const address = page.url();
  await page.evaluate((url) => {
    open('unknown-scheme:x');
    open(`${url}/new`);
    location.href = `${url}/same`;
  }, model.url);
  await expect.poll(() => opened.jsonValue()).toEqual([`${model.url}/new`, `${model.url}/same`]);
  expect(app.windows().map((window) => window.url())).toEqual([address]);
});
