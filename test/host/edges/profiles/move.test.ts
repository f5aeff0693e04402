import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { agentOf, calls, done, inTurn, makeHome, shell, startTeam } from '#test/support/team.ts';

/** The environment of a command that is killed just before or after it moves something to a path that ends so. */
function killedAt(moment: 'before' | 'after', path: string) {
  const file = join(temporaryFolder(), 'kill.cjs');
  writeFileSync(
    file,
    `const fs = require('node:fs');
     const { renameSync } = fs;
     fs.renameSync = (from, to) => {
       const kill = (moment) => moment === '${moment}' && /${path}$/.test(to) && process.kill(process.pid, 'SIGKILL');
       kill('before');
       renameSync(from, to);
       kill('after');
     };
     require('node:module').syncBuiltinESMExports();`,
  );
  return { NODE_OPTIONS: `--require ${file}` };
}

async function homeLedByAnn() {
  const config = { default: 'kanban: { orchestrator_profile: ann }' };
  const home = await makeHome(() => done(), { agents: ['ann'], config });
  const { call, create, close } = await home.attach('command');
  await call('profile.use', { profile: 'ann' });
  await call('schedule.create', { profile: 'ann', schedule: 'every 1h', prompt: 'Look' });
  await create({ workspace: `dir:${join(home.folderOf('ann'))}/notes` });
  await close();
  return home;
}

test.each([
  ['before', 'bob', 'ann'],
  ['after', 'bob', 'bob'],
  ['before', 'active_profile', 'bob'],
  ['before', 'config.yaml', 'bob'],
  ['after', 'config.yaml', 'bob'],
] as const)(
  'a rename that is killed %s it puts %s in place leaves all with %s',
  async (moment, path, name) => {
    const { cli, attach, folderOf } = await homeLedByAnn();
    const killed = await cli.run(['profile', 'rename', 'ann', 'bob'], { env: killedAt(moment, path) });
    expect(killed.status).toBeNull();
    const { call } = await attach('command');
    expect(await call('profile.list', {})).toMatchObject([{ name: 'default' }, { name, active: true }]);
    expect(await call('task.list', {})).toMatchObject([
      { assignee: name, workspace: join(folderOf(name), 'notes') },
    ]);
    expect(await call('schedule.list', {})).toMatchObject([{ profile: name }]);
    expect(await call('config.get', { profile: 'default', key: 'kanban.orchestrator_profile' })).toBe(name);
  },
);

test('a deletion that is killed once the folder is in the trash is finished', async () => {
  const { cli, attach, home } = await homeLedByAnn();
  const env = killedAt('after', 'ann-20.*Z');
  expect((await cli.run(['profile', 'delete', 'ann'], { env })).status).toBeNull();
  const { call } = await attach('command');
  expect((await call('task.list', {}))[0]!.workspace).toContain(join(home, 'trash'));
  expect(await call('config.get', { profile: 'default', key: 'kanban.orchestrator_profile' })).toBeNull();
  expect(readFileSync(join(home, 'active_profile'), 'utf8')).toBe('default\n');
});

test.each(['renamed', 'deleted', 'replaced', 'restored under another name'])(
  'the next agent hears of the commands that an agent ran before it was %s',
  async (fate) => {
    const first = inTurn(shell('echo sent-the-invoice'), calls('kanban_block', { reason: 'Help' }));
    const { call, create, until, requests, folderOf } = await startTeam(
      (request) => (agentOf(request) === 'ann' ? first(request) : done()),
      { agents: ['ann', 'bob'] },
    );
    const id = await create();
    await until(id, 'blocked');
    if (fate === 'renamed') await call('profile.rename', { profile: 'ann', name: 'anna' });
    else {
      const { trash } = await call('profile.delete', { profile: 'ann' });
      if (fate === 'replaced') await call('profile.create', { name: 'ann' });
      else if (fate !== 'deleted') renameSync(trash, folderOf('anna'));
    }
    await call('task.assign', { id, assignee: 'bob' });
    await until(id, 'done');
    expect(requests.at(-1)!.messages[0]!.text).toContain('terminal: echo sent-the-invoice');
  },
);
