import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '#package' with { type: 'json' };
import type { Task } from '#shared/board.ts';
import { CLI, commandLine, temporaryFolder } from '#test/support/cli.ts';

test('help, the version and wrong usage leave the home untouched', async () => {
  const troupe = commandLine();
  const usage = (...args: string[]) => troupe.refusal(args, { status: 2 });

  expect(await troupe.text(['--version'])).toBe(`${manifest.version}\n`);
  expect(await troupe.text(['kanban', 'create', '--help'])).toContain('--idempotency-key');
  expect(await usage('kanbam')).toBe("Unknown command 'kanbam' (Did you mean kanban?); see `troupe --help`.");
  expect(await usage('kanban', 'show')).toMatch(/Missing required argument 'id'.*troupe kanban show --help/);
  expect(await usage('kanban', 'create', 'A', '--priority', '1.5')).toContain('whole number');
  expect(await usage('kanban', 'list', '--status', 'finished')).toContain('triage, todo');
  expect(await usage('kanban', 'edit', 't_00000000')).toContain('--title');
  expect(await troupe.run(['kanban'])).toMatchObject({ status: 2, stdout: '' });
  expect(existsSync(troupe.home)).toBe(false);
});

test('-p and --json may stand anywhere, without claiming another option’s value', async () => {
  const troupe = commandLine();
  await troupe.text(['profile', 'create', 'writer']);

  expect(await troupe.text(['-p', 'writer', 'sessions', 'list'])).toContain('writer has no sessions');
  expect(await troupe.text(['sessions', 'list', '-p', 'writer'])).toContain('writer has no sessions');
  expect(await troupe.text(['sessions', '--json', '-p', 'writer', 'list'])).toBe('[]\n');
  const created = await troupe.text(['kanban', 'create', 'A', '--body', '-please --json', '--json']);
  expect(JSON.parse(created)).toMatchObject({ body: '-please --json' });
});

test('a large value arrives whole through a slow pipe, and a reader that leaves is no error', async () => {
  const troupe = commandLine();
  const body = 'word '.repeat(20_000);
  for (const title of ['A', 'B', 'C']) await troupe.text(['kanban', 'create', title, '--body', body]);
  const into = (reader: string) =>
    spawnSync(
      'bash',
      ['-c', `set -o pipefail; "$0" "$1" kanban list --json | ${reader}`, process.execPath, CLI],
      {
        env: troupe.environment,
        encoding: 'utf8',
      },
    );

  // The shell's `read` takes one byte at a time.
  const slow = into('while IFS= read -r line; do printf %s "$line"; done');
  expect(JSON.parse(slow.stdout).map((task: Task) => task.body)).toEqual([body, body, body]);
  expect(into('head -c 1')).toMatchObject({ status: 0, stdout: '[', stderr: '' });
});

test('control sequences are taken out for people, and kept in JSON', async () => {
  const troupe = commandLine();
  const title = 'Plan \u001B[2J\u001B]0;title\u0007the\r\b\u009B1m 发布';
  const { id } = await troupe.json<Task>(['kanban', 'create', title, '--body', title]);

  for (const args of [['list'], ['show', id]]) {
    const printed = await troupe.text(['kanban', ...args]);
    expect(printed).toContain('Plan the 发布');
    expect(printed).not.toMatch(/[^\P{Cc}\n]/u);
  }
  expect(await troupe.json(['kanban', 'list'])).toMatchObject([{ body: title }]);
});

test('inside an agent’s shell the command only reads, as that agent', async () => {
  const troupe = commandLine();
  await troupe.text(['profile', 'create', 'writer']);
  const { id } = await troupe.json<Task>(['kanban', 'create', 'A']);
  const env = { TROUPE_PROFILE: 'writer' };

  expect(await troupe.text(['sessions', 'list'], { env })).toContain('writer has no sessions');
  for (const args of [
    ['kanban', 'complete', id],
    // It does not say, either, whether a folder that a sandbox may hide is there.
    ['kanban', 'create', 'B', '--workspace', `dir:${troupe.home}/missing`],
    ['kanban', 'run'],
    ['gateway', 'run'],
    ['chat', '-q', 'Hello'],
    ['config', 'set', 'terminal.timeout', '1'],
  ]) {
    expect(await troupe.refusal(args, { env })).toContain('only reads');
  }
  expect(await troupe.json(['kanban', 'list'], { env })).toMatchObject([{ id, status: 'ready' }]);
});

test('twenty commands started at once with no host all succeed, each exactly once', async () => {
  const troupe = commandLine();
  const titles = Array.from({ length: 20 }, (_, index) => `Task ${index}`);

  await Promise.all(titles.map((title) => troupe.json(['kanban', 'create', title])));

  const tasks = await troupe.json<Task[]>(['kanban', 'list']);
  expect(tasks.map(({ title }) => title).toSorted()).toEqual(titles.toSorted());
});

test('the launcher works on the system’s Node, from any folder, and passes the exit status on', () => {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = commandLine().environment;
  const launcher = join(import.meta.dirname, '../..', manifest.bin.troupe);
  const cwd = temporaryFolder();
  const launch = (...args: string[]) =>
    spawnSync('node', [launcher, ...args], { env, cwd, encoding: 'utf8' });

  const created = launch('kanban', 'create', 'A', '--workspace', 'dir:.', '--json');
  expect(created).toMatchObject({ status: 0, stderr: '' });
  expect(JSON.parse(created.stdout)).toMatchObject({ workspace: cwd });
  expect(launch('kanban', 'show', 't_00000000').status).toBe(1);
  expect(launch('kanban', 'show').status).toBe(2);
});
