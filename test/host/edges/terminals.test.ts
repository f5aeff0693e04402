import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { TerminalPlace } from '#shared/api/terminals.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { openHome } from '#test/support/open-home.ts';
import { isAlive, pidIn } from '#test/support/processes.ts';

async function openShell() {
  // The person's own shell has start-up files that could print anything.
  vi.stubEnv('SHELL', '/bin/sh');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { home, ...host } = await openHome();

  async function open(place: TerminalPlace) {
    const { id, folder } = await host.call('terminal.open', { place });
    const read = (from: number | null) => host.call('terminal.read', { id, from });
    return {
      id,
      folder,
      read,
      type: (text: string) => host.call('terminal.write', { id, text }),
      screen: async () => (await read(null)).text,
    };
  }
  return { home, host, open, shell: await open({ profile: 'default' }) };
}

test('a terminal opens in the agent’s folder or the task’s, as the person and at the size asked for', async () => {
  const { home, host, open, shell } = await openShell();
  const task = await host.call('task.create', { title: 'A', workspace: `dir:${temporaryFolder()}` });
  const inTask = await open({ task: task.id });

  await host.call('terminal.resize', { id: shell.id, size: { columns: 200, rows: 9 } });
  await shell.type('echo "$PWD,${TROUPE_PROFILE-none},${ELECTRON_RUN_AS_NODE-none},$(stty size)"\r');
  await inTask.type('pwd\r');

  await expect.poll(shell.screen).toContain(`${home}/workspace,none,none,9 200`);
  await expect.poll(inTask.screen).toContain(task.workspace);
  expect(await host.call('terminal.list', {})).toMatchObject([{ taskTitle: null }, { taskTitle: 'A' }]);
});

test('a flood is held back for its reader, who gets every line once and in order', async () => {
  const { shell } = await openShell();
  let { end } = await shell.read(null);
  await shell.type('seq 100000; echo "$((6*7)) end"\r');

  let text = '';
  let largest = 0;
  await expect
    .poll(async () => {
      const output = await shell.read(end);
      end = output.end;
      text += output.text;
      largest = Math.max(largest, output.text.length);
      return text.includes('42 end');
    })
    .toBe(true);

  expect(text.includes(Array.from({ length: 100_000 }, (_, line) => `${line + 1}\r\n`).join(''))).toBe(true);
  // The mark, and the one read of the pty that crossed it.
  expect(largest).toBeLessThan(100_000 + 2 ** 16);
});

test('a reader that goes away does not hold the shell up, and is redrawn if it returns', async () => {
  const { shell } = await openShell();
  const { end } = await shell.read(null);

  await shell.type('seq 100000; touch finished\r');

  await expect.poll(() => existsSync(join(shell.folder, 'finished'))).toBe(true);
  expect((await shell.read(end)).redraw).not.toBeNull();
  await expect.poll(shell.screen).toMatch(/^9\d{4}\r\n[^]*\n100000\r/);
});

test('closing a terminal ends what it started; a shell that fails stays to be read', async () => {
  const { host, open, shell } = await openShell();
  await shell.type('sleep 600 & echo $! > pid\r');
  const pid = await pidIn(join(shell.folder, 'pid'));
  const [fails, ends] = [await open({ profile: 'default' }), await open({ profile: 'default' })];

  await host.call('terminal.close', { id: shell.id });
  await fails.type('exit 3\r');
  await ends.type('exit\r');

  await expect.poll(() => host.call('terminal.list', {})).toMatchObject([{ id: fails.id, exitCode: 3 }]);
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expect(shell.type('ls\r')).rejects.toThrow('has closed');
});

test('an agent’s terminal follows it to a new name, and ends when it is deleted', async () => {
  const { host, open, shell: other } = await openShell();
  await host.call('profile.create', { name: 'ada' });
  const shell = await open({ profile: 'ada' });
  await shell.type('sleep 600 & echo $! > pid\r');
  const pid = await pidIn(join(shell.folder, 'pid'));

  await host.call('profile.rename', { profile: 'ada', name: 'eve' });
  expect(await host.call('terminal.list', {})).toMatchObject([{ id: other.id }, { profile: 'eve' }]);
  await host.call('profile.delete', { profile: 'eve' });

  expect(await host.call('terminal.list', {})).toMatchObject([{ id: other.id }]);
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test.each(['darwin-arm64', 'darwin-x64'])(
  'node-pty ships its %s helper executable, or no terminal opens there',
  (build) => {
    const helper = join(
      import.meta.dirname,
      '../../../node_modules/node-pty/prebuilds',
      build,
      'spawn-helper',
    );
    expect(statSync(helper).mode & 0o100).toBe(0o100);
  },
);
