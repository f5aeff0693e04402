import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { SSHD, startSshd } from '#test/backends/support/sshd.ts';
import { asTold, folderWith, repositoryWith, textsIn, told } from '#test/support/folders.ts';
import { mergeNow } from '#test/support/merge-now.ts';
import { NO_SMALL_DISK, smallDisk } from '#test/support/small-disk.ts';
import {
  agentOf,
  calls,
  done,
  inTurn,
  lastText,
  makeHome,
  NO_APPROVALS,
  shell,
  startTeam,
} from '#test/support/team.ts';

/** `ada` works on this machine, and `far` on the backend. */
async function teamWith<Side extends { settings: object; stop(): unknown }>(side: Side, script: Script) {
  onTestFinished(async () => void (await side.stop()));
  const config = { far: `terminal: ${JSON.stringify(side.settings)}\n${NO_APPROVALS}` };
  return { side, ...(await startTeam(script, { agents: ['ada', 'far'], config })) };
}

/** Gathers every file that its brief lists into `all`, then does `more`. */
const gathering = (more: string, artifacts: string[]): Script =>
  inTurn(
    (request) =>
      shell(
        `cat ${lastText(request)
          .match(/(?<=^- )\/.*/gm)!
          .join(' ')} > all; ${more}`,
      ),
    calls('kanban_complete', { summary: 'Gathered.', artifacts }),
  );

describe.skipIf(lacks(SSHD))('over SSH', () => {
  test('a task reads its inputs there, is checked there, and all that it wrote is home before it is done', async () => {
    const far = gathering(
      'mkdir sub; echo undeclared > sub/extra; cd; echo outside > aside; mkdir -p site/css huge; echo red > site/css/a; truncate -s 300M huge/disk',
      ['all', '~/aside', '~/site', '~/huge'],
    );
    const team = await teamWith(await startSshd(), (request) =>
      (agentOf(request) === 'far' ? far : asTold)(request),
    );
    const parent = await team.create(told('echo from the parent > facts'));
    const attachments = [join(folderWith({ brief: 'attached\n' }), 'brief')];
    const id = await team.create({
      assignee: 'far',
      parents: [parent],
      attachments,
      checks: ['test -n "$SSH_CONNECTION"'],
    });
    const child = await team.create({ ...told(`cat ../${id}/sub/extra`), parents: [id] });

    expect((await team.until(child, 'done')).task.summary).toBe('undeclared');
    const { task, runs } = await team.until(id, 'done');
    expect(team.requests.find((it) => agentOf(it) === 'far')!.messages[0]!.text).not.toContain(team.home);
    expect(textsIn(task.workspace!)).toEqual({
      all: 'attached\nfrom the parent\n',
      'sub/extra': 'undeclared\n',
    });
    expect(task.verdict).toBe('passed');
    const delivered = join(team.home, 'kanban/delivered', id);
    expect(runs[0]!.artifacts).toEqual([
      join(task.workspace!, 'all'),
      join(delivered, 'aside'),
      join(delivered, 'site'),
      team.side.at('far/huge'),
    ]);
    expect(textsIn(delivered)).toEqual({ aside: 'outside\n', 'site/css/a': 'red\n' });
    expect((await team.call('task.receipt', { id })).gaps).toEqual(['undelivered']);

    await team.call('task.clean', { id });
    expect(textsIn(team.side.at('far/.troupe-work'))).toEqual({});
  });

  test('a task that is dragged between machines carries its files, and a lost copy deletes none', async () => {
    const team = await teamWith(await startSshd(), (request) =>
      agentOf(request) === 'far'
        ? inTurn(
            shell('mv first moved; echo 2 > second; sleep 600'),
            shell('rm -r ~/.troupe-work/*'),
            done(),
          )(request)
        : inTurn(shell('echo 1 > first; sleep 600'), calls('kanban_block', { reason: 'Look.' }))(request),
    );
    const id = await team.create();
    const here = join(team.home, 'kanban/workspaces', id);
    await expect.poll(() => textsIn(here)).toEqual({ first: '1\n' });
    await team.call('task.assign', { id, assignee: 'far' });
    await expect
      .poll(() => textsIn(team.side.at(`far/.troupe-work/${id}`)))
      .toEqual({ moved: '1\n', second: '2\n' });
    await team.call('task.assign', { id, assignee: 'ada' });
    await team.until(id, 'blocked');
    expect(textsIn(here)).toEqual({ moved: '1\n', second: '2\n' });

    await team.call('task.assign', { id, assignee: 'far' });
    await team.until(id, 'done');
    expect(textsIn(here)).toEqual({ moved: '1\n', second: '2\n' });
    expect((await team.call('task.receipt', { id })).gaps).toEqual(['lost']);
  });

  test('what the person changes in the copy between runs comes home, and replaces nothing changed here', async () => {
    const script = inTurn(shell('for f in edited both removed; do echo task >$f; done'), done(), done());
    const team = await teamWith(await startSshd(), script);
    const id = await team.create({ assignee: 'far' });
    const here = (await team.until(id, 'done')).task.workspace!;
    const there = team.side.at(`far/.troupe-work/${id}`);
    folderWith({ edited: 'there', both: 'there', 'new/file': 'there' }, there);
    rmSync(join(folderWith({ both: 'here' }, here), 'removed'));

    await team.call('task.reopen', { id });
    await team.until(id, 'done');
    const all = { edited: 'there', both: 'here', 'both-2': 'there', 'new/file': 'there' };
    expect([textsIn(here), textsIn(there)]).toEqual([all, all]);
  });

  test.skipIf(NO_SMALL_DISK)(
    'an artifact that does not fit on the disk here replaces no earlier delivery',
    async () => {
      const handIn = calls('kanban_complete', { summary: 'Made.', artifacts: ['~/big'] });
      const script = inTurn(
        shell('head -c 400000 /dev/zero >~/big'),
        handIn,
        calls('kanban_block', { reason: 'Full.' }),
      );
      const team = await teamWith(await startSshd(), script);
      const disk = smallDisk();
      mkdirSync(join(team.home, 'kanban'), { recursive: true });
      symlinkSync(disk.path, join(team.home, 'kanban/delivered'));
      const id = await team.create({ assignee: undefined });
      folderWith({ [`${id}/big`]: 'earlier' }, disk.path);
      disk.leave(100_000);
      await team.call('task.assign', { id, assignee: 'far' });

      await team.until(id, 'blocked');
      expect(lastText(team.requests.at(-1)!)).toContain('The disk is full');
      expect(textsIn(disk.path)).toEqual({ [`${id}/big`]: 'earlier' });
    },
  );

  test('two agents on one account each have a folder for their chats', async () => {
    const side = await startSshd();
    const team = await teamWith(side, inTurn(shell('printf x >> notes'), { text: 'Done.' }));
    await team.call('config.set', { profile: 'ada', values: { terminal: side.settings } });
    await Promise.all(['ada', 'far'].map((profile) => team.chat('Note it', { profile })));
    expect(textsIn(side.at('far/.troupe-work'))).toEqual({ 'chats-ada/notes': 'x', 'chats-far/notes': 'x' });
  });

  test('a chat there is undone there', async () => {
    const side = await startSshd();
    const folder = folderWith({ a: 'old' }, side.at('far/.troupe-work/chats-far'));
    const team = await teamWith(side, inTurn(shell('printf new > a; touch made'), { text: 'Done.' }));
    const { session } = await team.chat('Edit it', { profile: 'far' });

    await team.call('session.undo', { profile: 'far', session: session.id });
    expect(textsIn(folder)).toEqual({ a: 'old' });
  });

  test('a change there between two calls starts unticked', async () => {
    const side = await startSshd();
    const folder = folderWith({}, side.at('far/site'));
    // The model thinks for longer than the two machines' clocks can be in doubt.
    const saving: Script = async () => {
      await setTimeout(700);
      folderWith({ whose: '?' }, folder);
      await setTimeout(700);
      return done();
    };
    const team = await teamWith(side, inTurn(shell('touch made'), saving));
    const id = await team.create({ assignee: 'far', workspace: 'dir:~/site' });
    await team.until(id, 'done');

    expect(await team.call('task.undoChoices', { id })).toMatchObject([
      { path: 'made', by: 'agent', ticked: true },
      { path: 'whose', by: 'unsure', ticked: false },
    ]);
  });

  test('a folder and a worktree there are recorded, undone and merged there, and cannot go where they are not', async () => {
    const team = await teamWith(await startSshd(), asTold);
    const folder = folderWith({ a: 'old\n', b: 'gone\n' }, team.side.at('far/site'));
    const repository = repositoryWith({ base: '' });
    const id = await team.create({
      ...told('echo new > a; rm b'),
      assignee: 'far',
      workspace: 'dir:~/site',
    });
    const branch = await team.create({
      ...told('echo 1 > one'),
      assignee: 'far',
      workspace: `worktree:${repository.path}`,
    });

    expect((await team.until(id, 'done')).task.workspace).toBe(folder);
    expect((await team.until(branch, 'done')).task.workspace).toBe(
      team.side.at(`far/.troupe-work/${branch}`),
    );
    expect(await team.call('task.preview', { id, area: 'workspace', path: 'a' })).toMatchObject({
      text: 'new\n',
    });
    // The task's files stay where they were made when its agent moves.
    await team.call('config.set', { profile: 'far', values: { 'terminal.backend': 'local' } });
    team.side.setReachable(false);
    await expect(team.call('task.undo', { id })).rejects.toThrow('could not be reached');
    team.side.setReachable(true);
    await team.call('task.undo', { id });
    await team.call('config.set', { profile: 'far', values: { 'terminal.backend': 'ssh' } });
    expect(textsIn(folder)).toEqual({ a: 'old\n', b: 'gone\n' });

    await mergeNow(team.call, branch);
    expect(textsIn(repository.path)).toEqual({ base: '', one: '1\n' });

    const idea = await team.create({ triage: true, workspace: `dir:${folder}` });
    rmSync(folder, { recursive: true });
    await expect(team.call('task.assign', { id: idea, assignee: 'far' })).rejects.toThrow(
      `has no folder ${folder}`,
    );
  });

  test('a worktree there gets its ignored files, submodule and set-up, and its changes are shown and undone', async () => {
    const team = await teamWith(await startSshd(), asTold);
    const { path, git, commit } = repositoryWith({
      '.gitignore': '.env\nport\n',
      'AGENTS.md': 'RULE root',
      'web/a': '',
    });
    git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      '-q',
      'add',
      repositoryWith({ code: 'v1\n' }).path,
      'lib',
    );
    commit({ 'web/.env': 'TOKEN=0123456789abcdef\n' });
    await team.call('project.add', {
      path: join(path, 'web'),
      setup: 'echo $TROUPE_PORT > port',
      checks: [],
      copy: ['.env'],
    });
    const id = await team.create({
      ...told('cat .env port ../lib/code; echo new > a'),
      assignee: 'far',
      project: 'web',
    });

    expect((await team.until(id, 'done')).task.summary).toMatch(/^TOKEN=\[secret:TOKEN\]\n\d{5}\nv1$/);
    expect(team.requests[0]!.system).toContain('RULE root');
    expect((await team.call('task.files', { id })).files).toMatchObject([{ path: 'web/a', size: 4 }]);
    expect(await team.call('task.preview', { id, area: 'workspace', path: 'web/a' })).toMatchObject({
      text: 'new\n',
    });
    await team.call('task.undo', { id });
    expect(git('diff', `main...troupe/${id}`)).toBe('');
  });

  test('work that a killed host left there comes home once the machine is in reach, and a late attachment goes out', async () => {
    const side = await startSshd();
    onTestFinished(() => side.stop());
    const late = [join(folderWith({ late: 'attached\n' }), 'late')];
    const script = inTurn(
      shell('echo kept > work; sleep 600'),
      async () => {
        await team.call('task.attach', { id, paths: late });
        return shell('cp "$PWD.inputs/attachments/late" .');
      },
      done(),
    );
    const home = await makeHome(script, { config: { ada: `terminal: ${JSON.stringify(side.settings)}` } });
    const id = await home.createByCommand();
    const running = home.cli.start(['kanban', 'run']);
    await expect.poll(() => existsSync(side.at(`far/.troupe-work/${id}/work`))).toBe(true);
    side.setReachable(false);
    running.child.kill('SIGKILL');
    await running.ended;
    const onlooker = await home.attach('command');
    await expect.poll(() => onlooker.call('task.release', { id })).toBeNull();
    expect(textsIn(join(home.home, 'kanban/workspaces', id))).toEqual({});
    await onlooker.close();

    side.setReachable(true);
    const team = await home.attach();
    const { task } = await team.until(id, 'done');
    expect([textsIn(task.workspace!), task.partlyRecorded]).toEqual([
      { work: 'kept\n', late: 'attached\n' },
      false,
    ]);
  });
});
