import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { NO_SANDBOX } from '#test/backends/support/engines.ts';
import { installed, root } from '../../build/script.js';
import { expect, test } from './support/app.ts';
import { terminalPane } from './support/terminal.ts';

const execute = promisify(execFile);

/** Run as a script, so that only the sandbox stands in its way. The agent may write in the folder that holds the app. */
const tryWalls = (system: string): string => `cd '${system}'
touch usr/planted opt/Troupe/planted opt/Troupe/resources/app/out/main/planted
usr/bin/troupe kanban list`;

const scriptFor =
  (system: string): Script =>
  ({ step, messages }) => ({
    calls: [
      [
        { name: 'terminal', args: { command: 'echo "packed $((6*7))" > note.txt' } },
        { name: 'write_file', args: { path: 'walls.sh', content: tryWalls(system) } },
        { name: 'terminal', args: { command: 'sh walls.sh > board.txt' } },
        { name: 'search_files', args: { pattern: 'packed \\d+|Leave a note' } },
      ],
      [{ name: 'kanban_complete', args: { summary: messages.at(-1)?.text } }],
    ][step],
  });

test('the app from the .deb, outside the checkout, finishes a task in the sandbox and opens a terminal', async ({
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
  // bubblewrap inherits that profile. One of its own would clash with the system's.
  expect(await read('opt/Troupe/resources/apparmor-profile')).not.toContain('bwrap');
  expect(await read('DEBIAN/control')).toMatch(/^Depends:.*\bbubblewrap\b/m);
  expect(await read('opt/Troupe/resources/app/out/main/LICENSES.md')).toContain(
    '@anthropic-ai/sandbox-runtime',
  );
  const icons = join(system, 'usr/share/icons/hicolor');
  const [size = ''] = await readdir(icons);
  const icon = await readFile(join(icons, size, 'apps/troupe-desktop.png'));
  expect(icon.equals(await readFile(join(root, 'resources/icons/icon.png')))).toBe(true);

  const { app, page, command } = await launch({
    packaged: join(system, 'opt/Troupe/troupe-desktop'),
    script: scriptFor(system),
    team: ['writer'],
    env: { SHELL: '/bin/sh' },
  });
  expect(await app.evaluate((electron) => electron.app.isPackaged)).toBe(true);
  const troupe = async (...args: string[]) =>
    JSON.parse(
      (await execute(join(system, 'usr/bin/troupe'), [...args, '--json'], { env: command.env, cwd: folder }))
        .stdout,
    );

  await troupe('-p', 'writer', 'config', 'set', 'terminal.writable', system);
  const { id } = await troupe('kanban', 'create', 'Leave a note', '--assignee', 'writer');
  await expect
    .poll(async () => (await troupe('kanban', 'show', id)).task)
    .toMatchObject({
      status: 'done',
      summary: expect.stringContaining('packed 42'),
    });
  expect((await troupe('kanban', 'show', id)).task.summary).toMatch(/board\.txt.*Leave a note/);

  const { screen, run, ready } = terminalPane(page);
  await page.keyboard.press('Control+`');
  await ready();
  await run(`cat ../kanban/workspaces/${id}/note.txt`);
  await expect(screen).toContainText('packed 42');

  test.skip(NO_SANDBOX, 'All else has passed, but the sandbox cannot start here.');
  const folders = ['usr', 'opt/Troupe', 'opt/Troupe/resources/app/out/main'];
  expect(folders.filter((name) => existsSync(join(system, name, 'planted')))).toEqual(['usr']);
});
