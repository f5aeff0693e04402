import {
  chmodSync,
  existsSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '#shared/workspace.ts';
import { asTold, folderWith, repositoryWith, textsIn, told } from '#test/support/folders.ts';
import { calls, done, inTurn, makeHome, NO_APPROVALS, shell, startTeam } from '#test/support/team.ts';

async function workedIn(folder: string, command: string, config = '') {
  const team = await startTeam(asTold, { config: { ada: config } });
  const id = await team.create({ ...told(command), workspace: `dir:${folder}` });
  return { ...team, id, ...(await team.until(id, 'done')) };
}

test('undo outside git restores changed, moved and deleted files, and keeps the person’s unrelated edit', async () => {
  const original = {
    'a.txt': 'one\n',
    'old/b.txt': 'two\n',
    key: 'three\n',
    swap: 'a file\n',
    'mine.txt': 'mine\n',
  };
  const folder = folderWith(original);
  chmodSync(join(folder, 'key'), 0o600);
  mkdirSync(join(folder, 'empty'));
  symlinkSync('a.txt', join(folder, 'link'));
  const { call, id } = await workedIn(
    folder,
    'echo more >> a.txt; mv old new; rm key link swap; mkdir swap; echo x > swap/in; printf "\\0" > empty/bin',
  );

  const { files } = await call('task.receipt', { id });
  expect(files.map(({ kind, path, from }) => [kind, path, from].join(' ').trim())).toEqual([
    'modified a.txt',
    'added empty/bin',
    'deleted key',
    'deleted link',
    'moved new/b.txt old/b.txt',
    'deleted swap',
    'added swap/in',
  ]);
  expect(await call('task.diff', { id, path: 'a.txt' })).toEqual({
    kind: 'patch',
    patch: '--- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,2 @@\n one\n+more\n',
  });
  expect(await call('task.diff', { id, path: 'empty/bin' })).toEqual({ kind: 'binary' });

  folderWith({ 'mine.txt': 'edited later\n' }, folder);
  expect((await call('task.undo', { id })).conflicts).toEqual([]);
  expect(textsIn(folder)).toEqual({ ...original, 'mine.txt': 'edited later\n' });
  expect(statSync(join(folder, 'key')).mode & 0o777).toBe(0o600);
  expect(readlinkSync(join(folder, 'link'))).toBe('a.txt');
  expect(['empty', 'new'].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);
  await expect(call('task.undo', { id })).rejects.toThrow('no changes to undo');
});

test('undo stops at a conflict, undoes the rest when told to, and leaves the repository’s own state alone', async () => {
  const { path, git } = repositoryWith({ a: '1', b: '1', c: '1', 'sub/d': '1' });
  folderWith({ staged: 'mine' }, path);
  git('add', 'staged');
  const state = () => [git('for-each-ref'), git('ls-files', '--stage'), git('count-objects')];
  const before = state();
  const { call, id } = await workedIn(path, 'for f in a b c; do printf 2 > $f; done; rm sub/d');
  const elsewhere = folderWith({});
  rmSync(join(path, 'sub'), { recursive: true });
  symlinkSync(elsewhere, join(path, 'sub'));
  folderWith({ a: 'later' }, path);

  const conflicts = ['a', 'sub/d'].map((it) => ({ path: it, reason: 'edited' }));
  expect(await call('task.undo', { id })).toEqual({ undone: [], conflicts });
  expect(textsIn(path)).toMatchObject({ a: 'later', b: '2', c: '2' });
  expect(await call('task.undo', { id, paths: ['c'] })).toEqual({ undone: ['c'], conflicts: [] });
  expect(await call('task.undo', { id, skipConflicts: true })).toEqual({ undone: ['b'], conflicts });
  expect(textsIn(path)).toEqual({ a: 'later', b: '1', c: '1', staged: 'mine' });
  expect(textsIn(elsewhere)).toEqual({});
  expect(state()).toEqual(before);
});

test('what the person edits while a task waits is not the task’s, and is never undone', async () => {
  const folder = folderWith({ both: '', mine: '' });
  const team = await startTeam(
    inTurn(
      shell('echo 1 >> both'),
      calls('kanban_block', { reason: 'Wait' }),
      shell('echo 3 >> both'),
      done(),
    ),
  );
  const id = await team.create({ workspace: `dir:${folder}` });
  await team.until(id, 'blocked');
  folderWith({ both: '1\n2\n', mine: 'new' }, folder);
  await team.call('task.unblock', { id });
  await team.until(id, 'done');

  expect((await team.call('task.receipt', { id })).files).toMatchObject([{ path: 'both' }]);
  expect((await team.call('task.undo', { id })).conflicts).toEqual([{ path: 'both', reason: 'edited' }]);
});

test('a file that is too large to record is named on the card, and undo leaves it', async () => {
  const folder = folderWith({ big: '', untouched: '' });
  for (const name of ['big', 'untouched']) truncateSync(join(folder, name), LIMITS.folderBytes + 1);
  const { call, id, task } = await workedIn(folder, 'echo > big', NO_APPROVALS);

  expect(task.partlyRecorded).toBe(true);
  expect(await call('task.receipt', { id })).toMatchObject({
    gaps: ['large_files'],
    files: [{ path: 'big', recorded: false }],
  });
  expect(await call('task.diff', { id, path: 'big' })).toEqual({ kind: 'too_large' });
  expect((await call('task.undo', { id })).conflicts).toEqual([{ path: 'big', reason: 'unrecorded' }]);
});

test('a task that works above the home records none of its databases or secrets', async () => {
  const team = await startTeam(asTold, { config: { ada: NO_APPROVALS } });
  const id = await team.create({
    ...told('echo A=1 >> home/.env; touch made'),
    workspace: `dir:${team.home}/..`,
  });
  await team.until(id, 'done');

  expect((await team.call('task.receipt', { id })).files.map(({ path }) => path)).toEqual(['made']);
  await expect(team.call('task.preview', { id, area: 'workspace', path: 'home/kanban.db' })).rejects.toThrow(
    'not inside',
  );
});

test('changes are recorded even when the host is killed in the middle of them', async () => {
  const folder = folderWith({ a: 'before' });
  const home = await makeHome(inTurn(shell('echo after > a; sleep 600')));
  const id = await home.createByCommand('--workspace', `dir:${folder}`);
  const running = home.cli.start(['kanban', 'run']);
  await expect.poll(() => textsIn(folder).a).toBe('after\n');
  // Once the host has answered, it has also seen what came before.
  await home.cli.text(['kanban', 'show', id]);
  running.child.kill('SIGKILL');
  await running.ended;

  expect(await home.cli.text(['kanban', 'undo', id])).toBe('Undone: a\n');
  expect(textsIn(folder)).toEqual({ a: 'before' });
});
