import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKED_FROM } from '#host/workspaces/changes/baseline.ts';
import { isSettled } from '#host/workspaces/folders/local-folder.ts';
import { itemsAt } from '#host/workspaces/folders/local-survey.ts';
import { asTold, folderWith, textsIn, told, versionsIn } from '#test/support/folders.ts';
import { NO_SMALL_DISK, smallDisk } from '#test/support/small-disk.ts';
import { makeHome, NO_APPROVALS, startTeam } from '#test/support/team.ts';

const FILES = {
  ...Object.fromEntries(Array.from({ length: PACKED_FROM }, (_, at) => [`many/${at}`, `Text ${at}`])),
  empty: '',
  a: 'old',
};

const packsIn = (home: string) =>
  fs.globSync('kanban/packs/*.pack', { cwd: home }).map((file) => join(home, file));

async function teamIn(folder: string) {
  const team = await startTeam(asTold, { config: { ada: NO_APPROVALS } });
  async function work(command: string) {
    const id = await team.create({ ...told(command), workspace: `dir:${folder}` });
    await team.until(id, 'done');
    return id;
  }
  return { ...team, work };
}

test('a second run shares the pack, goes back to what was saved since, and leaves only what changed', async () => {
  const folder = folderWith(FILES);
  const [[, last]] = await itemsAt(folder, ['a']);
  const { work, call, home, close, attach } = await teamIn(folder);
  await expect.poll(() => isSettled(last, Date.now())).toBe(true);
  const first = await work('printf new > a; rm empty');
  const packs = packsIn(home);
  // The same size, and the same time of writing.
  const { atime, mtime } = fs.statSync(join(folder, 'many/1'));
  fs.utimesSync(join(folderWith({ 'many/1': 'Mine 1' }, folder), 'many/1'), atime, mtime);
  const second = await work('rm many/1 many/2');

  expect([packs.length, packsIn(home)]).toEqual([1, packs]);
  await call('task.undo', { id: second });
  await close();
  expect(packsIn(home)).toEqual([]);
  expect(versionsIn(home)).toEqual(['', 'Mine 1', 'Text 2', 'new', 'old']);
  await (await attach()).call('task.undo', { id: first });
  expect(textsIn(folder)).toEqual({ ...FILES, 'many/1': 'Mine 1' });
});

test('a damaged pack is never restored from, and one that was cut is made again', async () => {
  const folder = folderWith(FILES);
  const { work, call, home } = await teamIn(folder);
  const first = await work('printf new > a');
  fs.writeFileSync(packsIn(home)[0], 'not what was there');

  expect((await call('task.undo', { id: first })).conflicts).toEqual([{ path: 'a', reason: 'damaged' }]);
  await call('task.undo', { id: await work('rm -r many') });
  expect(textsIn(folder)).toEqual({ ...FILES, a: 'new' });
});

test.skipIf(NO_SMALL_DISK)('with no room for a pack, each file is kept by itself', async () => {
  const files = { ...FILES, long: 'x'.repeat(200_000) };
  const folder = folderWith(files);
  const { work, call, home } = await teamIn(folder);
  const disk = smallDisk();
  disk.leave(50_000);
  fs.mkdirSync(join(home, 'kanban'), { recursive: true });
  fs.symlinkSync(disk.path, join(home, 'kanban/packs'));

  await call('task.undo', { id: await work('rm a long') });
  expect(textsIn(folder)).toEqual(files);
});

test('a packed folder comes back after a crash, with a name that is not UTF-8', async () => {
  const folder = folderWith(FILES);
  const odd = Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.of(0xe9)]);
  fs.writeFileSync(odd, 'odd');
  const { cli, createByCommand } = await makeHome(asTold, { config: { ada: NO_APPROVALS } });
  const { body } = told('rm many/7 caf*; printf new > a; sleep 600');
  const id = await createByCommand('--workspace', `dir:${folder}`, '--body', body);
  const running = cli.start(['kanban', 'run']);
  await expect.poll(() => fs.readFileSync(join(folder, 'a'), 'utf8')).toBe('new');
  // Once the host has answered, it has also seen what came before.
  await cli.text(['kanban', 'show', id]);
  running.child.kill('SIGKILL');
  await running.ended;

  await cli.text(['kanban', 'undo', id]);
  expect(fs.readFileSync(odd, 'utf8')).toBe('odd');
  fs.rmSync(odd);
  expect(textsIn(folder)).toEqual(FILES);
  expect(packsIn(cli.home)).toEqual([]);
});
