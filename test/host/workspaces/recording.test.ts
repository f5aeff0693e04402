import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { LIMITS, MEGABYTE } from '#shared/workspace.ts';
import { asTold, folderWith, repositoryWith, textsIn, told, versionsIn } from '#test/support/folders.ts';
import { NO_SMALL_DISK, smallDisk } from '#test/support/small-disk.ts';
import { calls, done, inTurn, makeHome, NO_APPROVALS, shell, startTeam } from '#test/support/team.ts';

async function workedIn(folder: string, script: Script | string, fields: { checks?: string[] } = {}) {
  const isCommand = typeof script === 'string';
  const team = await startTeam(isCommand ? asTold : script, { config: { ada: NO_APPROVALS } });
  const id = await team.create({ ...(isCommand && told(script)), ...fields, workspace: `dir:${folder}` });
  const choices = async () =>
    (await team.call('task.undoChoices', { id })).map(({ path, by, ticked }) => [path, by, ticked]);
  return { ...team, id, choices, ...(await team.until(id, 'done')) };
}

/** The person saves these while the model thinks about its turn. */
const saving =
  (folder: string, files: Record<string, string>, turn: ReturnType<typeof calls>): Script =>
  () => (folderWith(files, folder), turn);

const hashOf = (text: string) => createHash('sha256').update(text).digest('hex');

test('what the person saves while the model thinks is theirs, and an undo leaves it', async () => {
  const folder = folderWith({ a: 'old', 'diary.txt': 'Monday' });
  const mine = { 'chapter.txt': 'Once', 'diary.txt': 'Tuesday' };
  const { call, id, choices } = await workedIn(
    folder,
    inTurn(shell('printf new > a'), saving(folder, mine, shell('true')), done()),
  );

  expect((await call('task.receipt', { id })).files).toMatchObject([{ path: 'a' }]);
  expect(await choices()).toEqual([
    ['a', 'agent', true],
    ['chapter.txt', 'person', false],
    ['diary.txt', 'person', false],
  ]);
  await call('task.undo', { id });
  expect(textsIn(folder)).toEqual({ a: 'old', ...mine });
});

test('a file that the person saved and the agent then deleted comes back as they saved it', async () => {
  const folder = folderWith({ 'diary.txt': 'Monday' });
  const mine = { 'new/chapter.txt': 'Once', 'diary.txt': 'Tuesday' };
  const { call, id } = await workedIn(
    folder,
    inTurn(shell('true'), saving(folder, mine, shell('rm -r *')), done()),
  );

  await call('task.undo', { id });
  expect(textsIn(folder)).toEqual(mine);
});

test('what the person saves after a crash is left, and what the agent did before it is undone', async () => {
  const folder = folderWith({ a: 'before', gone: 'here', 'diary.txt': 'Monday' });
  const home = await makeHome(inTurn(shell('rm gone; echo after > a; sleep 600')));
  const id = await home.createByCommand('--workspace', `dir:${folder}`);
  const running = home.cli.start(['kanban', 'run']);
  await expect.poll(() => fs.readFileSync(join(folder, 'a'), 'utf8')).toBe('after\n');
  // Once the host has answered, it has also seen what came before.
  await home.cli.text(['kanban', 'show', id]);
  running.child.kill('SIGKILL');
  await running.ended;
  const mine = { 'chapter.txt': 'Once', 'diary.txt': 'Tuesday' };
  folderWith(mine, folder);

  expect(await home.cli.text(['kanban', 'undo', id])).toContain('Undone: a\nUndone: gone\n');
  expect(textsIn(folder)).toEqual({ a: 'before', gone: 'here', ...mine });
  expect(await home.cli.text(['kanban', 'redo', id])).toBe('Redone: a\nRedone: gone\n');
  expect(textsIn(folder)).toEqual({ a: 'after\n', ...mine });
});

test('a change made while only a background process ran starts unticked', async () => {
  const folder = folderWith({});
  const background = calls('terminal', { command: 'sleep 600', background: true });
  const { call, id, choices } = await workedIn(
    folder,
    inTurn(background, saving(folder, { whose: '?' }, done())),
  );

  expect(await choices()).toEqual([['whose', 'unsure', false]]);
  await expect(call('task.undo', { id })).rejects.toThrow('only if you choose them: whose');
  expect(await call('task.undo', { id, paths: ['whose'] })).toEqual({ undone: ['whose'], conflicts: [] });
});

test('a change made while a process that was left with `&` ran is not taken for the person’s', async () => {
  const folder = folderWith({});
  const { choices } = await workedIn(
    folder,
    inTurn(shell('sleep 600 >/dev/null 2>&1 &'), saving(folder, { whose: '?' }, shell('true')), done()),
  );
  expect(await choices()).toEqual([['whose', 'unsure', false]]);
});

test('what a background process writes while the agent waits for it is the agent’s', async () => {
  const { choices } = await workedIn(
    folderWith({}),
    inTurn(
      calls('terminal', { command: 'read line; sleep 0.2; touch made', background: true }),
      ({ messages }) => {
        const [id] = /p_\w{8}/.exec(messages.at(-1)!.text)!;
        const steps = [{ action: 'write', data: '\n' }, { action: 'wait' }];
        return { calls: steps.map((step) => ({ name: 'process', args: { id, ...step } })) };
      },
      done(),
    ),
  );
  expect(await choices()).toEqual([['made', 'agent', true]]);
});

test('what a subagent or a check changes is the task’s', async () => {
  const parent = inTurn(calls('delegate_task', { goal: 'Be the child' }), done());
  const child = inTurn(shell('touch by-child'), { text: 'Touched.' });
  const script: Script = (request) =>
    (request.messages[0]!.text.includes('Be the child') ? child : parent)(request);
  const { choices } = await workedIn(folderWith({}), script, { checks: ['touch by-check'] });

  expect(await choices()).toEqual([
    ['by-check', 'agent', true],
    ['by-child', 'agent', true],
  ]);
});

test('a forced undo keeps the later edit that it replaces', async () => {
  const folder = folderWith({ a: 'old' });
  const { call, id } = await workedIn(folder, 'printf new > a');
  folderWith({ a: 'mine' }, folder);

  await call('task.undo', { id, force: true });
  expect(textsIn(folder)).toEqual({ a: 'old' });
  await call('task.redo', { id });
  expect(textsIn(folder)).toEqual({ a: 'mine' });
  await expect(call('task.redo', { id })).rejects.toThrow('no undo to take back');
});

test('more ignored files than the limit leave the rest recorded', async () => {
  const { path } = repositoryWith({ '.gitignore': 'target/\n', 'src/deep/main.rs': 'old' });
  const build = `mkdir -p target; cd target; seq ${LIMITS.folderEntries + 1} | xargs touch`;
  const { call, id } = await workedIn(path, `printf new > src/deep/main.rs; ${build}`);

  expect(await call('task.receipt', { id })).toMatchObject({
    gaps: [],
    files: [{ path: 'src/deep/main.rs' }],
  });
  await call('task.undo', { id });
  expect(fs.readFileSync(join(path, 'src/deep/main.rs'), 'utf8')).toBe('old');
});

test('ignored output past its limit neither crowds out a source file nor holds up its undo', async () => {
  const { path } = repositoryWith({ '.gitignore': 'dist/\n', 'src/deep/a.js': 'old' });
  folderWith({ 'dist/bundle': '' }, path);
  fs.truncateSync(join(path, 'dist/bundle'), LIMITS.ignoredBytes + 1);
  const { call, id } = await workedIn(path, 'printf new | tee src/deep/a.js dist/bundle');

  expect(await call('task.undo', { id })).toEqual({
    undone: ['src/deep/a.js'],
    conflicts: [{ path: 'dist/bundle', reason: 'unrecorded' }],
  });
});

test('only the versions of what changed are kept once a task is done', async () => {
  const { home } = await workedIn(folderWith({ a: 'old', b: 'untouched' }), 'printf new > a');

  await expect.poll(() => versionsIn(home)).toEqual(['new', 'old']);
});

test('a large file, a name that is not UTF-8 and a repository in a deleted folder all come back', async () => {
  const large = Buffer.alloc(60 * MEGABYTE, 'large');
  const folder = folderWith({ large });
  const odd = Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.of(0xe9)]);
  fs.mkdirSync(odd);
  const inOdd = Buffer.concat([odd, Buffer.from('/'), Buffer.of(0xff, 0xfe)]);
  fs.writeFileSync(inOdd, 'odd');
  const inner = repositoryWith({ lib: 'code' });
  const head = inner.git('rev-parse', 'HEAD');
  fs.cpSync(inner.path, join(folder, 'build/inner'), { recursive: true });
  const { call, id } = await workedIn(folder, 'rm -rf *');

  expect((await call('task.receipt', { id })).files).toHaveLength(4);
  expect((await call('task.undo', { id })).conflicts).toEqual([]);
  expect(fs.readFileSync(join(folder, 'large')).equals(large)).toBe(true);
  expect(fs.readFileSync(inOdd, 'utf8')).toBe('odd');
  const git = (...args: string[]) =>
    execFileSync('git', ['--no-optional-locks', '-C', join(folder, 'build/inner'), ...args]).toString();
  expect([git('rev-parse', 'HEAD').trim(), git('status', '--short'), git('fsck')]).toEqual([head, '', '']);
  await call('task.redo', { id });
  expect(fs.readdirSync(folder)).toEqual([]);
});

test('an Electron archive is a file like any other', async () => {
  const archive = Buffer.concat([
    Buffer.from(Uint32Array.of(4, 20, 16, 12).buffer),
    Buffer.from('{"files":{}}'),
  ]);
  const folder = folderWith({ archive });
  execFileSync('cp', ['archive', 'app.asar'], { cwd: folder });
  const { call, id } = await workedIn(folder, 'rm app.asar');

  expect((await call('task.undo', { id })).undone).toEqual(['app.asar']);
  expect(execFileSync('cat', ['app.asar'], { cwd: folder })).toEqual(archive);
});

test('a commit in a subfolder’s repository is no change of the task’s', async () => {
  const folder = folderWith({});
  fs.cpSync(repositoryWith({ a: 'old' }).path, join(folder, 'inner'), { recursive: true });
  const commit = 'git -c user.name=A -c user.email=a@example.com commit -qam New';
  const { choices } = await workedIn(folder, `cd inner; printf new > a; ${commit}`);

  expect(await choices()).toEqual([['inner/a', 'agent', true]]);
});

test('a damaged version is never restored', async () => {
  const folder = folderWith({ a: 'the old text' });
  const { call, id, home } = await workedIn(folder, 'printf new > a');
  fs.writeFileSync(join(home, 'kanban/versions', hashOf('the old text')), 'the old next');

  expect(await call('task.undo', { id })).toEqual({
    undone: [],
    conflicts: [{ path: 'a', reason: 'damaged' }],
  });
  expect(textsIn(folder)).toEqual({ a: 'new' });
});

test('a version that was cut is stored again', async () => {
  const folder = folderWith({ a: 'the old text' });
  const team = await startTeam(asTold);
  folderWith({ [hashOf('the old text')]: 'the' }, join(team.home, 'kanban/versions'));
  const id = await team.create({ ...told('rm a'), workspace: `dir:${folder}` });
  await team.until(id, 'done');

  await team.call('task.undo', { id });
  expect(textsIn(folder)).toEqual({ a: 'the old text' });
});

describe.skipIf(NO_SMALL_DISK)('an undo that a full disk cuts short', () => {
  const before = { a: 'old', big: 'x'.repeat(800_000) };
  const after = { a: 'new', big: 'new', made: 'new' };

  async function cutShort() {
    const disk = smallDisk();
    const folder = folderWith(before, disk.path);
    const { call, id } = await workedIn(folder, 'printf new | tee a big made');
    disk.leave(100_000);
    await expect(call('task.undo', { id })).rejects.toThrow('The disk is full');
    disk.free();
    return { call, id, folder };
  }

  test('leaves every file whole, and can be taken back', async () => {
    const { call, id, folder } = await cutShort();
    // They are written side by side, so the large one may take the last of the room first.
    expect(textsIn(folder)).toEqual({ ...after, a: expect.toBeOneOf(['old', 'new']) });
    await call('task.redo', { id });
    expect(textsIn(folder)).toEqual(after);
  });

  test('can be finished, and then one redo takes back all of it', async () => {
    const { call, id, folder } = await cutShort();
    await call('task.undo', { id });
    expect(textsIn(folder)).toEqual(before);
    await call('task.redo', { id });
    expect(textsIn(folder)).toEqual(after);
  });
});

test('a task above the home stores no credential and nothing of the home', async () => {
  let stored: string[] = [];
  const team = await startTeam(inTurn(shell('true'), () => ((stored = versionsIn(team.home)), done())));
  const planted = [
    '.ssh/id_work',
    '.aws/credentials',
    'home/trash/bob/.env',
    'home/profiles/ada/browser/state.json',
  ];
  folderWith(
    { ...Object.fromEntries(planted.map((path) => [path, 'secret'])), notes: 'plain' },
    join(team.home, '..'),
  );
  await team.until(await team.create({ workspace: `dir:${team.home}/..` }), 'done');

  expect(stored).toEqual(['plain']);
});

test('the first release’s open baseline is undone, and its credentials and unused versions are removed', async () => {
  const { home, attach } = await makeHome(inTurn(done()));
  execFileSync('tar', [
    '--no-same-owner',
    '-xzf',
    join(import.meta.dirname, '../../homes/v1.tar.gz'),
    '-C',
    home,
  ]);
  const folder = folderWith({ a: 'new' });
  const texts = ['old', 'changed key', 'listed key', 'unused'];
  folderWith(Object.fromEntries(texts.map((text) => [hashOf(text), text])), join(home, 'kanban/versions'));
  const entry = (text: string) => ({
    kind: 'file',
    size: text.length,
    mode: 0o644,
    hash: hashOf(text),
    stamp: '1',
  });
  const db = new Sqlite(join(home, 'kanban.db'));
  const { task: id, run } = db.prepare('SELECT task, run FROM changes').get() as {
    task: string;
    run: number;
  };
  db.prepare("UPDATE tasks SET workspace = ?, workspace_kind = 'dir' WHERE id = ?").run(folder, id);
  db.exec('DELETE FROM changes WHERE (task, path, run) != (SELECT task, path, run FROM changes LIMIT 1)');
  db.prepare("UPDATE changes SET path = '.ssh/id_a', old = ?, new = 'null'").run(
    JSON.stringify(entry('changed key')),
  );
  const listing = [
    ['a', entry('old')],
    ['.aws/credentials', entry('listed key')],
  ];
  db.prepare('INSERT INTO baselines VALUES (?, ?)').run(run, JSON.stringify(listing));
  db.prepare('UPDATE runs SET ended_at = NULL WHERE id = ?').run(run);
  db.close();

  const { call } = await attach('command');
  expect(await call('task.undo', { id })).toEqual({ undone: ['a'], conflicts: [] });
  expect(textsIn(folder)).toEqual({ a: 'old' });
  expect(versionsIn(home)).toEqual(['new', 'old']);
});
