import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { calls } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { terminalPane } from './support/terminal.ts';

// The person's own shell has start-up files that could print anything.
const env = { SHELL: '/bin/sh' };

const script: Script = ({ step }) =>
  step === 0 ? calls('terminal', { command: 'sleep 600', background: true }) : 'It is running.';

test('the terminal takes commands in tabs, and survives a reload', async ({ launch }) => {
  const { app, page, home, call, desktop } = await launch({ env, script, team: ['writer'] });
  const { pane, screen, run, ready } = terminalPane(page);

  await test.step('the shortcut opens a shell in the agent’s folder', async () => {
    await page.keyboard.press('Control+`');
    await ready();
    await run('echo "needle-$((6*7)) in $PWD"');
    await expect(screen).toContainText(`needle-42 in ${join(home, 'workspace')}`);
    await expectAccessible(page);
  });

  await test.step('dragging the edge resizes the shell', async () => {
    const rows = screen.locator('> div');
    const before = await rows.count();
    await pane.getByRole('separator').hover();
    await page.mouse.down();
    await page.mouse.move(600, 300, { steps: 3 });
    await page.mouse.up();
    await expect.poll(() => rows.count()).toBeGreaterThan(before);
    await run('echo "rows=$(stty size)"');
    await expect(screen).toContainText(`rows=${await rows.count()} `);
  });

  await test.step('after a reload, search finds text in the scrollback, which can be copied and pasted', async () => {
    await run('seq 300');
    await expect(screen).toContainText('300');
    await page.reload();
    await expect(screen).toContainText('300');
    await ready();
    await page.keyboard.press('Control+Shift+F');
    await pane.getByRole('textbox', { name: 'Find in the terminal' }).fill('needle-42');
    await expect(pane.getByRole('status')).toHaveText('1 of 1');
    await expect(screen).toContainText('needle-42');
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await ready();
    await page.keyboard.press('Control+Shift+C');
    await expect.poll(() => desktop('clipboard.read', {})).toBe('needle-42');
    await page.keyboard.type('echo ');
    await page.keyboard.press('Control+Shift+V');
    await expect(screen).toContainText('echo needle-42');
    await run(' | tr a-z A-Z');
    await expect(screen).toContainText('NEEDLE-42');
  });

  await test.step('a click hands a link to the browser', async () => {
    await app.evaluate(({ shell }) => {
      shell.openExternal = async (url) => void Reflect.set(globalThis, 'opened', url);
    });
    await run(String.raw`printf '\033[2J\033[Hhttps://example.com/%s\n' page`);
    await expect(screen).toContainText('https://example.com/page');
    const surface = pane.locator('.xterm-screen');
    await surface.hover({ position: { x: 40, y: 6 } });
    await expect(surface).toHaveCSS('cursor', 'pointer');
    await surface.click({ position: { x: 40, y: 6 } });
    await expect
      .poll(() => app.evaluate(() => Reflect.get(globalThis, 'opened')))
      .toBe('https://example.com/page');
  });

  await test.step('a second tab is another agent’s, and closing it brings the first back', async () => {
    await pane.getByRole('button', { name: 'New terminal' }).click();
    await page.getByRole('menuitem', { name: 'writer' }).click();
    await expect(pane.getByRole('listitem')).toHaveCount(2);
    await expect(screen).not.toContainText('example.com');
    await ready();
    await run('pwd; exit 3');
    await expect(screen).toContainText(join(home, 'profiles/writer/workspace'));
    await expect(pane.getByRole('status')).toHaveText('The shell ended with status 3.');
    await pane.getByRole('button', { name: /^Close writer/i }).click();
    await expect(screen).toContainText('example.com');
  });

  await test.step('a flood leaves the app responsive, outlasts a reload, and ends on Ctrl-C', async () => {
    await ready();
    await run('yes');
    await expect(screen).toContainText('yyyy');
    await call('profile.update', { profile: 'writer', displayName: 'Scribe' });
    await expect(page.getByRole('navigation').getByText('Scribe')).toBeVisible();
    await page.reload();
    await expect(screen).toContainText('yyyy');
    await ready();
    await page.keyboard.press('Control+c');
    await run('echo "calm-$((6*7))"');
    await expect(screen).toContainText('calm-42');
  });

  await page.keyboard.press('Control+`');
  await expect(pane).toBeHidden();
  expect(await call('terminal.list', {})).toHaveLength(1);

  await test.step('a chat lists its background command with a way to stop it, and opens a terminal', async () => {
    const { id: session } = await call('chat.send', { profile: 'writer', text: 'Start the server' });
    await desktop('window.main', { route: { screen: 'chat', profile: 'writer', session } });
    await expect(page.getByText('It is running.').first()).toBeVisible();
    await page.getByRole('button', { name: 'Open a terminal in its folder' }).click();
    await expect(pane.getByRole('listitem')).toHaveCount(2);
    await page.getByRole('button', { name: 'Stop sleep 600' }).click();
    await expect(page.getByRole('region', { name: 'Running in the background' })).toBeHidden();
    expect(await call('process.list', {})).toEqual([]);
  });
});
