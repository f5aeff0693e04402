// A worktree is ready before the model is called.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Params } from '#shared/api/index.ts';
import { asTold, folderWith, repositoryWith, textsIn, told } from '#test/support/folders.ts';
import { mergeNow } from '#test/support/merge-now.ts';
import { readyReserves } from '#test/support/reserves.ts';
import { done, mayWrite, startTeam } from '#test/support/team.ts';

const PASSWORD = 'correct-horse-battery-9';
const INSTALL = 'mkdir -p deps; cat package-lock.json >> deps/log; pwd > deps/made-in';

async function projectWith(
  files: Record<string, string>,
  settings: Partial<Params<'project.add'>>,
  config = '',
) {
  const repository = repositoryWith({
    '.gitignore': '.env\ndeps/\n*.local\nnode_modules/\n',
    'package-lock.json': 'v1\n',
    ...files,
  });
  const team = await startTeam(asTold, { config: { ada: config } });
  const path = join(repository.path, settings.path ?? '');
  const project = basename(path);
  await team.call('project.add', { checks: [], copy: [], setup: null, ...settings, path });
  const create = (command: string, ...artifacts: string[]) =>
    team.create({ ...told(command, ...artifacts), project });
  const finish = async (command: string, ...artifacts: string[]) =>
    (await team.until(await create(command, ...artifacts), 'done')).task;
  const reserves = () => readyReserves(team.home);
  async function readyReserve(): Promise<string> {
    await expect.poll(reserves).toHaveLength(1);
    return reserves()[0]!;
  }
  return { ...repository, team, project, create, finish, readyReserve };
}

test('ignored files are copied by the project’s patterns and by .worktreeinclude, and their values are masked', async () => {
  const { team, path, finish } = await projectWith(
    { '.worktreeinclude': '*.local\n', README: 'This is the-name-of-the-shop.\n' },
    { copy: ['.env', 'draft'] },
  );
  folderWith(
    {
      '.env': `DB_PASSWORD=${PASSWORD}\nNAME=the-name-of-the-shop\n`,
      'web/a.local': 'a',
      'deps/large': 'x',
      'node_modules/x/.env': 'x',
      draft: 'not ignored',
    },
    path,
  );
  symlinkSync(join(team.folderOf('ada'), '.env'), join(path, 'keys.local'));
  const { id, workspace, summary } = await finish('cat .env');

  expect(Object.keys(textsIn(workspace!)).sort()).toEqual([
    '.env',
    '.gitignore',
    '.worktreeinclude',
    'README',
    'package-lock.json',
    'web/a.local',
  ]);
  expect(summary).toBe('DB_PASSWORD=[secret:DB_PASSWORD]\nNAME=the-name-of-the-shop');
  expect(JSON.stringify(team.requests)).not.toContain(PASSWORD);
  expect((await team.call('task.receipt', { id })).files).toEqual([]);
});

test('a copied file stays out of the branch, also when the agent stops git from ignoring it', async () => {
  const { git, path, finish } = await projectWith({}, { copy: ['.env'] });
  folderWith({ '.env': 'A=1\n' }, path);
  const { id } = await finish('rm .gitignore');
  expect(git('ls-tree', '--name-only', `troupe/${id}`)).toBe('package-lock.json');
});

test('the set-up runs once in the sandbox, and shares the project’s root and a port of its own with the agent', async () => {
  const { team, path, finish } = await projectWith(
    {},
    { setup: 'mkdir deps; echo $TROUPE_PORT > deps/port; touch $TROUPE_PROJECT_ROOT/escaped; true' },
  );
  const command = 'echo $TROUPE_PROJECT_ROOT $TROUPE_PORT $(cat deps/port)';
  const [one, two] = (await Promise.all([finish(command), finish(command)])).map(({ summary }) =>
    summary!.split(' '),
  );
  expect(one).toEqual([path, expect.stringMatching(/^\d{5}$/), one![1]]);
  expect(two![1]).not.toBe(one![1]);
  expect(existsSync(join(path, 'escaped'))).toBe(false);
  expect(team.requests[0]!.messages[0]!.text).toContain('Its set-up is run for you');
});

test('a failed set-up comes to the Inbox with its output and calls no model, and can be tried again', async () => {
  const { team, path, create } = await projectWith(
    {},
    { setup: 'cat .env; grep -q READY .env', copy: ['.env'] },
  );
  folderWith({ '.env': `DB_PASSWORD=${PASSWORD}\n` }, path);
  const id = await create('true');
  await team.until(id, 'blocked');
  const [item] = await team.call('inbox.list', {});
  expect(item).toMatchObject({
    kind: 'failure',
    task: id,
    message: expect.stringContaining('failed with exit code 1'),
    detail: { output: 'DB_PASSWORD=[secret:DB_PASSWORD]' },
  });
  expect(team.requests).toEqual([]);

  folderWith({ '.env': 'READY=1\n' }, path);
  await team.call('task.unblock', { id });
  await team.until(id, 'done');
});

test('the card says that it is being set up, and Stop ends the set-up', async () => {
  const traces = folderWith({});
  const setup = `flock ${traces}/lock sh -c 'touch ${traces}/began; sleep 600'`;
  const { team, create } = await projectWith({}, { setup }, mayWrite(traces));
  const id = await create('true');
  await expect.poll(() => existsSync(join(traces, 'began'))).toBe(true);
  expect((await team.show(id)).task.waiting).toMatchObject({
    kind: 'set_up',
    message: `Setting up: ${setup}`,
  });

  await team.call('task.stop', { id });
  await team.until(id, 'blocked');
  expect(spawnSync('flock', ['--nonblock', join(traces, 'lock'), 'true']).status).toBe(0);
  expect(team.requests).toEqual([]);
});

test('the next task takes the reserve where it lies, and sets it up again only if a lock file differs', async () => {
  const { team, git, commit, project, finish, readyReserve } = await projectWith({}, { setup: INSTALL });
  await finish('true');
  const first = await readyReserve();
  commit({ code: 'newer\n' });
  const same = await finish('cat deps/log deps/made-in code; git branch --show-current');
  expect([same.workspace, same.summary]).toEqual([first, `v1\n${first}\nnewer\ntroupe/${same.id}`]);
  expect((await team.call('task.receipt', { id: same.id })).files).toEqual([]);

  const second = await readyReserve();
  commit({ 'package-lock.json': 'v2\n' });
  expect(await finish('cat deps/log')).toMatchObject({ workspace: second, summary: 'v1\nv2' });

  const third = await readyReserve();
  await team.call('project.remove', { project });
  await expect.poll(() => existsSync(third) || git('worktree', 'list').includes(third)).toBe(false);
});

test('a merged task’s worktree goes once its child is done, and its diff and artifacts stay', async () => {
  const { team, project, finish } = await projectWith({}, {});
  const { id, workspace } = await finish(
    'echo new > code; mkdir deps; echo seen > deps/report',
    'deps/report',
  );
  const child = await team.create({
    ...told(`cat ${workspace}/deps/report`),
    project,
    parents: [id],
    assignee: null,
  });
  await mergeNow(team.call, id);
  await team.call('task.assign', { id: child, assignee: 'ada' });
  expect((await team.until(child, 'done')).task.summary).toBe('seen');

  await expect
    .poll(() => readdirSync(join(workspace!, '..')).filter((name) => name.startsWith(id)))
    .toEqual([]);
  const { artifacts, files } = await team.call('task.receipt', { id });
  expect(artifacts.map((path) => readFileSync(path, 'utf8'))).toEqual(['seen\n']);
  expect(files).toMatchObject([{ path: 'code', state: 'applied' }]);
  expect(await team.call('task.diff', { id, path: 'code' })).toMatchObject({
    patch: expect.stringContaining('+new'),
  });
});

test('a monorepo’s subfolder is the folder of the set-up, the agent and the checks', async () => {
  const { team, path, finish } = await projectWith(
    { 'web/code': '1\n' },
    { path: 'web', setup: 'mkdir deps', checks: ['test -f code'], copy: ['/.env'] },
  );
  folderWith({ '.env': 'A=1', 'web/.env': 'B=2' }, path);
  const { id, workspace, summary } = await finish(
    'pwd; ls -A; ls -A ..|grep env; echo $TROUPE_PROJECT_ROOT; touch own ../shared',
  );
  expect(summary).toBe(`${workspace}/web\n.env\ncode\ndeps\n${path}/web`);
  expect(await team.call('task.receipt', { id })).toMatchObject({
    verdict: 'passed',
    files: [{ path: 'shared' }, { path: 'web/own' }],
  });
});

test('instructions are read from the repository’s root down, with imports that stay inside it', async () => {
  const team = await startTeam(() => done());
  const outside = folderWith({ 'private.md': 'RULE outside' });
  const { path, commit } = repositoryWith({
    'CLAUDE.md': `RULE root. See @docs/style.md, not \`@docs/code.md\`. @${outside}/private.md @link.md @keys.md @.env`,
    'docs/style.md': 'RULE style @../CLAUDE.md @deeper.md',
    'docs/deeper.md': 'RULE deeper',
    'docs/code.md': 'RULE code',
    '.env': 'RULE env',
    'apps/web/AGENTS.md': 'RULE web',
    'apps/other/AGENTS.md': 'RULE other',
  });
  symlinkSync(join(outside, 'private.md'), join(path, 'link.md'));
  symlinkSync(join(team.folderOf('ada'), 'SOUL.md'), join(path, 'keys.md'));
  commit();
  for (const kind of ['worktree', 'dir']) {
    await team.until(await team.create({ workspace: `${kind}:${path}/apps/web` }), 'done');
    const { system } = team.requests.at(-1)!;
    expect(system.match(/RULE \w+|I am ada/g)).toEqual([
      'I am ada',
      'RULE root',
      'RULE style',
      'RULE deeper',
      'RULE web',
    ]);
  }
});
