import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { Params } from '#shared/api/index.ts';
import { CLI, temporaryFolder } from '#test/support/cli.ts';
import { asTold, folderWith, repositoryWith, told } from '#test/support/folders.ts';
import { NO_SANDBOX, plantPerson } from '#test/support/sandbox.ts';
import { calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';
import { make } from '../goals/scripts.ts';

async function teamWithShop(script: Script = asTold, settings: Partial<Params<'project.add'>> = {}) {
  const team = await startTeam(script, {
    agents: ['ada', 'bob'],
    config: { ada: 'toolsets: [kanban, terminal, file]' },
  });
  const repository = repositoryWith({ 'web/page.txt': 'Hello', 'README.md': 'A shop' });
  await team.call('project.add', { path: repository.path, name: 'shop', ...settings });
  const idea = (fields: Partial<Params<'task.create'>>) =>
    team.call('task.create', { title: 'An idea', triage: true, ...fields });
  const checksOf = async (id: string) =>
    (await team.call('task.receipt', { id })).checks.map(({ command, author, unsandboxed }) => [
      command,
      author,
      unsandboxed,
    ]);
  return { ...team, ...repository, idea, checksOf };
}

describe('a task', () => {
  test('that names a project gets a worktree, its checks and its reviewer', async () => {
    const settings = { checks: ['make test'], unsandboxedChecks: ['make e2e'], reviewer: 'bob' };
    const { idea, checksOf, path } = await teamWithShop(asTold, settings);
    const task = await idea({ project: 'shop', checks: ['make lint', 'make test'] });
    expect(task).toMatchObject({
      project: 'shop',
      workspaceKind: 'worktree',
      repository: path,
      reviewer: 'bob',
    });
    expect(await checksOf(task.id)).toEqual([
      ['make test', 'me', false],
      ['make e2e', 'me', true],
      ['make lint', 'me', false],
    ]);
    expect((await idea({ project: 'shop', reviewer: null })).reviewer).toBeNull();
    expect(await checksOf((await idea({ project: 'shop', workspace: 'scratch' })).id)).toEqual([]);
  });

  test('belongs to the project that its workspace lies in, and to no other', async () => {
    const { idea, path } = await teamWithShop();
    const elsewhere = temporaryFolder();
    symlinkSync(elsewhere, join(path, 'link'));
    const workspaces = [
      `worktree:${path}`,
      `dir:${path}/web`,
      `dir:${path}/.git`,
      `dir:${path}/link`,
      'scratch',
    ];
    const tasks = await Promise.all(workspaces.map((workspace) => idea({ workspace })));
    expect(tasks.map(({ project }) => project)).toEqual(['shop', 'shop', null, null, null]);
    await expect(idea({ project: 'shop', workspace: `dir:${elsewhere}` })).rejects.toThrow(
      'is not in the project',
    );
    await expect(idea({ project: 'shoe' })).rejects.toThrow('There is no project "shoe"');
  });

  test.for(['dir', 'worktree'])(
    'in a subfolder (%s) runs the project’s checks in the project’s folder',
    async (kind) => {
      const { create, until, path } = await teamWithShop(asTold, { checks: ['test -f README.md'] });
      const id = await create({ ...told('cat page.txt'), workspace: `${kind}:${path}/web` });
      expect((await until(id, 'done')).task).toMatchObject({ summary: 'Hello', verdict: 'passed' });
    },
  );

  test('of a plain folder works in the folder itself', async () => {
    const { call, create, until } = await teamWithShop();
    const path = folderWith({ 'notes.md': 'Tea' });
    await call('project.add', { path, name: 'notes' });
    const { task } = await until(await create({ ...told('cat notes.md'), project: 'notes' }), 'done');
    expect(task).toMatchObject({ summary: 'Tea', workspace: path, workspaceKind: 'dir' });
  });

  test('that is open gets the project’s new checks, and keeps its own', async () => {
    const { call, idea, checksOf } = await teamWithShop(asTold, { checks: ['old'] });
    const { id } = await idea({ project: 'shop', checks: ['own'] });
    await call('project.edit', { project: 'shop', checks: ['new'] });
    expect((await checksOf(id)).map(([command]) => command)).toEqual(['new', 'own']);
  });
});

test('a schedule’s firing is a task of its project', async () => {
  const { call, show } = await teamWithShop(asTold, { reviewer: 'me' });
  await call('board.pause', { paused: true });
  const { id } = await call('schedule.create', {
    profile: 'ada',
    schedule: 'every 2h',
    prompt: 'Tidy',
    project: 'shop',
  });
  const { firings } = await call('schedule.run', { id });
  expect((await show(firings[0]!.task!)).task).toMatchObject({
    project: 'shop',
    workspaceKind: 'worktree',
    reviewer: 'me',
  });
});

describe('a chat in a project', () => {
  async function chatInShop(script: Script, settings?: Partial<Params<'project.add'>>) {
    const team = await teamWithShop(script, settings);
    const ask = async (text: string, where: Partial<Params<'chat.send'>> = { project: 'shop' }) => {
      const { id, profile } = await team.call('chat.send', { profile: 'ada', text, ...where });
      return team.call('chat.wait', { profile, session: id });
    };
    return { ...team, ask };
  }
  const obeying = inTurn((request) => shell(lastText(request)), lastText);

  test('works in its folder, and reads an attachment that is kept out of it', async () => {
    const { ask, call, git } = await chatInShop(obeying);
    const file = await call('chat.attach', { profile: 'ada', name: 'a.txt', data: btoa(' and a note') });
    expect(await ask(`cat README.md ${file}`)).toMatchObject({
      reply: 'A shop and a note',
      session: { project: 'shop' },
    });
    expect(git('status', '--porcelain')).toBe('');
  });

  test('hands out tasks of that project, whose checks stay the person’s', async () => {
    const script = inTurn(make('Build', { checks: ['make e2e', 'mine'] }), 'Made.');
    const { ask, call, checksOf } = await chatInShop(script, { unsandboxedChecks: ['make e2e'] });
    await call('board.pause', { paused: true });
    await ask('Go');
    const [task] = await call('task.list', { project: 'shop' });
    expect(await checksOf(task!.id)).toEqual([
      ['make e2e', 'me', true],
      ['mine', 'ada', false],
    ]);
  });

  test('cannot take a task past the reviewer whom the person chose', async () => {
    const script = inTurn(make('Unseen', { reviewer: 'bob' }), lastText);
    const { ask, call } = await chatInShop(script, { reviewer: 'me' });
    await call('board.pause', { paused: true });
    expect((await ask('Go')).reply).toContain('Leave the reviewer out');
    expect(await call('task.list', {})).toEqual([]);
  });

  test('follows the project’s new name, and outlives its removal', async () => {
    const { ask, call } = await chatInShop(() => 'Hello.');
    const { session } = await ask('Hi');
    const projectOfChat = async () =>
      (await call('session.show', { profile: 'ada', session: session.id })).session.project;
    await call('project.edit', { project: 'shop', name: 'store' });
    expect(await projectOfChat()).toBe('store');
    await call('project.remove', { project: 'store' });
    expect(await projectOfChat()).toBeNull();
  });

  test('an agent names a folder in a project unasked, but not its .git', async () => {
    const script = inTurn((request) => make('Build', { workspace: lastText(request) }), 'Made.');
    const { ask, call, path } = await chatInShop(script);
    await call('board.pause', { paused: true });
    expect((await ask(`worktree:${path}`, {})).waitingOn).toBeNull();
    expect((await ask(`dir:${path}/.git/hooks`, {})).waitingOn?.detail.approval?.risks).toEqual([
      'workspace',
    ]);
  });

  test.skipIf(NO_SANDBOX)(
    'a path allowed for the project serves its other agents, and nothing outside it',
    async () => {
      const documents = join(plantPerson(), 'Documents');
      const { ask, call } = await chatInShop(obeying);
      const { waitingOn, session } = await ask('echo one > ~/Documents/one');
      await call('inbox.approve', { id: waitingOn!.id, projectPaths: true });
      await call('chat.wait', { profile: 'ada', session: session.id });
      expect((await call('project.show', { project: 'shop' })).writable).toEqual([documents]);
      await ask('echo two > ~/Documents/two', { profile: 'bob', project: 'shop' });
      expect(['one', 'two'].map((name) => readFileSync(join(documents, name), 'utf8'))).toEqual([
        'one\n',
        'two\n',
      ]);

      const outside = (await ask('echo three > ~/Documents/three', {})).waitingOn!;
      await expect(call('inbox.approve', { id: outside.id, projectPaths: true })).rejects.toThrow(
        'no project',
      );
    },
  );

  test.skipIf(NO_SANDBOX)('an agent’s shell can show the project, and cannot edit it', async () => {
    const { ask, call } = await chatInShop(obeying, { checks: ['make test'] });
    const troupe = `ELECTRON_RUN_AS_NODE=1 ${process.execPath} ${CLI}`;
    expect(
      (await ask(`${troupe} project show shop; ${troupe} project edit shop --no-check`)).reply,
    ).toContain('make test');
    expect((await call('project.show', { project: 'shop' })).checks).toEqual(['make test']);
  });
});

describe('a project', () => {
  test('cannot be added twice, or with a name, reviewer or branch that will not do', async () => {
    const { call, path } = await teamWithShop();
    const add = (settings: object) => call('project.add', { path: join(path, 'web'), ...settings });
    await expect(add({ path })).rejects.toThrow('is already the project shop');
    await expect(add({ name: 'shop' })).rejects.toThrow('There is already a project');
    await expect(add({ reviewer: 'nobody' })).rejects.toThrow('nobody');
    await expect(add({ branch: 'trunk' })).rejects.toThrow('has no git branch "trunk"');
  });

  test('is not removed while a task or a schedule needs it', async () => {
    const { call, idea, show } = await teamWithShop();
    const remove = () => call('project.remove', { project: 'shop' });
    const { id } = await idea({ project: 'shop' });
    const schedule = await call('schedule.create', {
      profile: 'ada',
      schedule: 'every 2h',
      prompt: 'Tidy',
      project: 'shop',
    });
    await expect(remove()).rejects.toThrow('has open tasks: “An idea”');
    await call('task.archive', { id });
    await expect(remove()).rejects.toThrow('The schedule “Tidy”');
    await call('schedule.edit', { id: schedule.id, project: null });
    await remove();
    expect((await show(id)).task.project).toBeNull();
  });

  test('whose folder has moved holds its tasks, which go on in their worktrees once it is found', async () => {
    const script = inTurn(
      shell('echo Begun > new.txt'),
      calls('kanban_block', { reason: 'Go on?' }),
      shell('git status --short'),
      (request) => done(lastText(request)),
    );
    const { call, create, until, show, idea, path } = await teamWithShop(script);
    const id = await create({ project: 'shop' });
    await until(id, 'blocked');
    const moved = join(temporaryFolder(), 'shop');
    renameSync(path, moved);
    await call('task.unblock', { id });
    expect((await show(id)).task.waiting).toMatchObject({ kind: 'missing_project' });
    expect(await call('board.state', {})).toMatchObject({ moving: false });
    await expect(idea({ project: 'shop' })).rejects.toThrow('is no longer at');

    await call('project.edit', { project: 'shop', path: moved });
    expect((await until(id, 'done')).task.summary).toContain('new.txt');
    expect(execFileSync('git', ['-C', moved, 'show', `troupe/${id}:new.txt`], { encoding: 'utf8' })).toBe(
      'Begun\n',
    );
    expect(existsSync(path)).toBe(false);
  });

  test('whose folder has moved takes along the goals and schedules that name it', async () => {
    const { call, path } = await teamWithShop();
    await call('board.pause', { paused: true });
    const goal = await call('goal.create', { text: 'Redesign', lead: 'ada', folder: join(path, 'web') });
    const tidy = { profile: 'ada', prompt: 'Tidy' };
    await call('schedule.create', { ...tidy, schedule: `watch:${path}/web`, workspace: `dir:${path}` });
    await call('schedule.create', { ...tidy, schedule: 'every 2h', workspace: `dir:${path}-other` });
    const moved = join(temporaryFolder(), 'shop');
    renameSync(path, moved);

    await call('project.edit', { project: 'shop', path: moved });
    expect((await call('goal.show', { id: goal.id })).folder).toBe(join(moved, 'web'));
    expect(await call('schedule.list', {})).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ schedule: `watch:${moved}/web`, workspace: `dir:${moved}` }),
        expect.objectContaining({ workspace: `dir:${path}-other` }),
      ]),
    );
  });

  test('has schedules whose work goes to the person when their reviewer is deleted', async () => {
    const { call } = await teamWithShop(asTold, { merge: 'auto' });
    const tidy = { profile: 'ada', schedule: 'every 2h', prompt: 'Tidy', project: 'shop' };
    await call('schedule.create', { ...tidy, reviewer: 'bob' });
    await call('profile.delete', { profile: 'bob' });
    expect(await call('schedule.list', {})).toMatchObject([{ reviewer: 'me' }]);
  });

  test('follows its reviewer’s new name, and falls to the person when that agent is deleted', async () => {
    const { call } = await teamWithShop(asTold, { reviewer: 'bob' });
    await call('profile.rename', { profile: 'bob', name: 'rob' });
    expect((await call('project.show', { project: 'shop' })).reviewer).toBe('rob');
    await call('profile.delete', { profile: 'rob' });
    expect((await call('project.show', { project: 'shop' })).reviewer).toBe('me');
  });

  test('keeps no key in its commands, whether that was saved before or after', async () => {
    const { call } = await teamWithShop(asTold, { checks: ['check later-0123456789'] });
    await call('secret.set', { profile: 'ada', key: 'LATER', value: 'later-0123456789' });
    await call('project.edit', { project: 'shop', setup: 'install later-0123456789' });
    expect(await call('project.show', { project: 'shop' })).toMatchObject({
      setup: expect.stringMatching(/^install \[secret:LATER#\w+]$/),
      checks: [expect.stringMatching(/^check \[secret:LATER#\w+]$/)],
    });
  });

  test('moves to another home with its tasks and schedules, under a free name and with nothing let out', async () => {
    const from = await teamWithShop(asTold, {
      unsandboxedChecks: ['make e2e'],
      writable: ['/srv/data'],
      merge: 'auto',
      reviewer: 'bob',
    });
    const { id } = await from.idea({ project: 'shop' });
    await from.call('schedule.create', {
      profile: 'ada',
      schedule: 'every 2h',
      prompt: 'Tidy',
      project: 'shop',
    });
    const file = join(temporaryFolder(), 'team.tar.gz');
    await from.call('archive.export', { file });

    const { call, show } = await teamWithShop();
    expect(await call('archive.import', { file })).toMatchObject({ projects: ['shop-2'] });
    expect(await call('project.show', { project: 'shop-2' })).toMatchObject({
      path: from.path,
      checks: ['make e2e'],
      unsandboxedChecks: [],
      writable: [],
      merge: 'ask',
      reviewer: 'bob-2',
    });
    expect((await show(id)).task.project).toBe('shop-2');
    expect(await call('schedule.list', {})).toMatchObject([{ project: 'shop-2' }]);
  });
});
