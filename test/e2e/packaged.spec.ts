import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { installed, root } from '../../build/script.js';
import { expect, test } from './support/app.ts';
import { terminalPane } from './support/terminal.ts';

const execute = promisify(execFile);

const script: Script = ({ step, messages }) => ({
  calls: [
    [
      { name: 'terminal', args: { command: 'echo "packed $((6*7))" > note.txt' } },
      { name: 'search_files', args: { pattern: 'packed \\d+' } },
    ],
    [{ name: 'kanban_complete', args: { summary: messages.at(-1)?.text } }],
  ][step],
});

test('the app from the .deb, outside the checkout, finishes a task and opens a terminal', async ({
  folder,
  launch,
}) => {
  test.skip(!installed('dpkg-deb'), 'Only a system with dpkg-deb makes the .deb offline.');
  test.slow();
  const system = join(folder, 'system');
  const made = await execute('node', [join(root, 'build/package.js'), 'deb', '--out', join(folder, 'dist')]);
  const deb = made.stdout.trim().split('\n').at(-1) ?? '';
  await execute('dpkg-deb', ['--raw-extract', deb, system]);
  const read = (path: string) => readFile(join(system, path), 'utf8');

  expect(await read('usr/share/applications/troupe-desktop.desktop')).toContain(
    'Exec=/opt/Troupe/troupe-desktop',
  );
  expect(await read('opt/Troupe/resources/apparmor-profile')).toMatch(/troupe-desktop".*\n +userns,/);
  expect(await read('DEBIAN/postinst')).toContain('/etc/apparmor.d/troupe-desktop');
  const icons = join(system, 'usr/share/icons/hicolor');
  const [size = ''] = await readdir(icons);
  const icon = await readFile(join(icons, size, 'apps/troupe-desktop.png'));
  expect(icon.equals(await readFile(join(root, 'resources/icons/icon.png')))).toBe(true);

  const { app, page, command } = await launch({
    packaged: join(system, 'opt/Troupe/troupe-desktop'),
    script,
    team: ['writer'],
    env: { SHELL: '/bin/sh' },
  });
  expect(await app.evaluate((electron) => electron.app.isPackaged)).toBe(true);
  const troupe = async (...args: string[]) =>
    JSON.parse(
      (await execute(join(system, 'usr/bin/troupe'), [...args, '--json'], { env: command.env, cwd: folder }))
        .stdout,
    );

  const { id } = await troupe('kanban', 'create', 'Leave a note', '--assignee', 'writer');
  await expect
    .poll(async () => (await troupe('kanban', 'show', id)).task)
    .toMatchObject({
      status: 'done',
      summary: expect.stringContaining('packed 42'),
    });

  const { screen, run, ready } = terminalPane(page);
  await page.keyboard.press('Control+`');
  await ready();
  await run(`cat ../kanban/workspaces/${id}/note.txt`);
  await expect(screen).toContainText('packed 42');
});
