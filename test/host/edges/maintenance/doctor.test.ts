import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backupsOf } from '#host/base/storage/backups.ts';
import { CLI } from '#test/support/cli.ts';
import { done, makeHome, startTeam } from '#test/support/team.ts';

async function homeWithBackup() {
  const home = await makeHome(() => done());
  const setup = await home.attach('command');
  const id = await setup.create({ assignee: null });
  await setup.close();
  const app = await home.attach();
  const file = join(home.home, 'kanban.db');
  await expect.poll(() => backupsOf(file)).toHaveLength(1);
  await app.close();
  return { ...home, id, file };
}

test.each([
  ['overwritten', (file: string) => writeFileSync(file, 'not a database'.repeat(999))],
  ['emptied', (file: string) => writeFileSync(file, '')],
  ['deleted', (file: string) => rmSync(file)],
  ['garbled within', (file: string) => writeFileSync(file, readFileSync(file).fill(7, 16_384))],
])('a board that was %s is never shown as empty, and the day’s backup restores it', async (_, harm) => {
  const { cli, attach, id, file } = await homeWithBackup();
  harm(file);
  expect(await cli.refusal(['kanban', 'list'])).toMatch(/kanban\.db is damaged.*troupe doctor --restore/);

  expect((await cli.run(['doctor', '--restore'])).stderr).toContain(`Restored ${file}`);
  const team = await attach();
  expect(await team.call('task.list', {})).toMatchObject([{ id }]);
  expect(await team.call('board.state', {})).toMatchObject({ paused: true });
});

test('a write that the disk refuses says so, and what was saved is still there', async () => {
  const { cli, attach, id } = await homeWithBackup();
  const create = [process.execPath, CLI, 'kanban', 'create', 'Big', '--body', 'x'.repeat(120_000)];
  const { status, stderr } = spawnSync('sh', ['-c', 'ulimit -f 100; exec "$@"', 'sh', ...create], {
    env: cli.environment,
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('Free some disk space') });
  expect(await (await attach()).call('task.list', {})).toMatchObject([{ id }]);
});

test('the doctor names each problem with its agent, and fails', async () => {
  const team = await startTeam(({ key }) => (key === 'key-of-ada' ? { status: 401 } : 'ok'), {
    agents: ['ada', 'bob'],
  });
  appendFileSync(join(team.folderOf('bob'), 'config.yaml'), 'terminal: { backend: moon }\n');
  const { status, stdout } = await team.cli.run(['doctor', '--json']);
  const findings: { level: string; profile: string; area: string }[] = JSON.parse(stdout);
  const problems = findings
    .filter(({ level }) => level === 'problem')
    .map((it) => `${it.profile} ${it.area}`);
  expect(problems).toEqual(expect.arrayContaining(['ada model', 'bob backend']));
  expect(problems.join()).not.toContain('default');
  expect(status).toBe(1);
});
