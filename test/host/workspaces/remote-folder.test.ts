import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Folder } from '#host/workspaces/folders/folder.ts';
import { localFolder } from '#host/workspaces/folders/local-folder.ts';
import { remoteFolder } from '#host/workspaces/folders/remote-folder.ts';
import { copyFolder } from '#host/workspaces/folders/sync.ts';
import { makeBusyboxRoot } from '#test/backends/support/busybox.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { NO_SMALL_DISK, smallDisk } from '#test/support/small-disk.ts';

const ODD_NAMES = ['-rf', `it's "so" $(x) *`, 'back\\slash\\n', 'line\nfeed', '中文 ', 'deep/er/still'];

const local = (root: string) => localFolder(temporaryFolder(), root);

const contents = async (folder: Folder) =>
  new Map(
    [...(await folder.list([]))!].map(([path, { kind, hash, mode }]) => [
      path,
      [kind, hash, kind === 'file' && mode],
    ]),
  );

describe.skipIf(lacks('busybox')).each(['the usual programs', 'only busybox'])('with %s', (programs) => {
  function far(root: string, temp = temporaryFolder()): Folder {
    const spare = temporaryFolder();
    const env = {
      TMPDIR: temp,
      PATH: programs === 'only busybox' ? join(makeBusyboxRoot(spare), 'bin') : process.env.PATH,
    };
    const ask = async (script: string) => execFileSync('sh', ['-c', script], { env });
    async function upload(content: Buffer) {
      writeFileSync(join(spare, 'upload'), content);
      return join(spare, 'upload');
    }
    return remoteFolder({ ask, upload }, root);
  }

  test('any name, byte and mode goes there and back, and so do later changes', async () => {
    const bytes = Buffer.from(Array.from({ length: 70_000 }, (_, at) => at % 256));
    const source = folderWith({
      ...Object.fromEntries(ODD_NAMES.map((name) => [name, name])),
      bytes,
      empty: '',
    });
    chmodSync(join(source, 'bytes'), 0o700);
    symlinkSync('deep/er', join(source, 'link'));
    mkdirSync(join(source, 'hollow'));
    const [there, back] = [far(join(temporaryFolder(), 'new')), local(temporaryFolder())];
    async function expectRoundTrip() {
      await copyFolder(local(source), there);
      await copyFolder(there, back);
      expect(await contents(there)).toEqual(await contents(local(source)));
      expect(await contents(back)).toEqual(await contents(local(source)));
    }

    await expectRoundTrip();
    for (const name of ['deep', '-rf', 'link']) rmSync(join(source, name), { recursive: true });
    folderWith({ deep: 'now a file', 'link/inside': 'now a folder', empty: 'filled' }, source);
    await expectRoundTrip();
  });

  test.skipIf(NO_SMALL_DISK)(
    'a file that a full temp folder has no room for is not taken for gone',
    async () => {
      const there = far(folderWith({ big: Buffer.alloc(2 * 2 ** 20, 'x') }), smallDisk(1).path);
      const failure = await copyFolder(there, local(temporaryFolder())).catch(({ stdout }) => String(stdout));
      expect(failure).toContain('No room in');
    },
  );

  test('a file stays when the link that was to replace it cannot be made', async () => {
    const root = folderWith({ notes: 'kept' });
    const link = { kind: 'link', size: 5000, mode: 0o777, hash: null, stamp: '' } as const;
    await expect(far(root).write([['notes', link, Buffer.alloc(5000, 'x')]])).rejects.toThrow('too long');
    expect(textsIn(root)).toEqual({ notes: 'kept' });
  });

  test('a survey looks into no cache, credential or repository of the folder’s own, and has the times of the rest', async () => {
    const startedAt = Date.now();
    const paths = ['a', '.git/HEAD', 'inner/.git/HEAD', 'node_modules/b', '.ssh/id_work'];
    const { listing, slackMs } = await far(
      folderWith(Object.fromEntries(paths.map((it) => [it, it]))),
    ).survey();

    expect(
      Object.fromEntries([...listing].map(([path, { unread, kind }]) => [path, unread ?? kind])),
    ).toEqual({
      '': 'folder',
      a: 'file',
      '.git': 'repository',
      '.ssh': 'secret',
      inner: 'folder',
      'inner/.git': 'folder',
      'inner/.git/HEAD': 'file',
      node_modules: 'cache',
    });
    expect(listing.get('a')!.changedAt).toBeGreaterThanOrEqual(startedAt - slackMs);
    expect(listing.get('a')!.changedAt).toBeLessThanOrEqual(Date.now() + slackMs);
  });

  test('nothing that comes back lands outside the folder, or leads out of it', async () => {
    const [outside, there, here] = [folderWith({}), folderWith({ 'door/file': 'x' }), folderWith({})];
    symlinkSync(outside, join(there, 'absolute'));
    symlinkSync('../..', join(there, 'door/up'));
    symlinkSync(outside, join(here, 'door'));

    await copyFolder(far(there), local(here));
    expect([...(await contents(local(here))).keys()]).toEqual(['door', 'door/file']);
    expect(existsSync(join(outside, 'file'))).toBe(false);

    const entry = (await local(here).list([]))!.get('door/file')!;
    symlinkSync(outside, join(here, 'way'));
    for (const path of ['../file', 'way/file', join(outside, 'file')]) {
      await expect(local(here).write([[path, entry, Buffer.from('x')]])).rejects.toThrow('is not inside');
    }
  });
});
