import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeWhole, writeWholeSync } from '#files/write.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { NO_SMALL_DISK, smallDisk } from '#test/support/small-disk.ts';

const inSync = async (...args: Parameters<typeof writeWholeSync>) => writeWholeSync(...args);

describe.each([
  ['writeWhole', writeWhole],
  ['writeWholeSync', inSync],
])('%s', (_, write) => {
  test.skipIf(NO_SMALL_DISK)('on a nearly full disk it fails, and leaves only the old file', async () => {
    const disk = smallDisk();
    const file = join(folderWith({ 'a.txt': 'old' }, disk.path), 'a.txt');
    disk.leave(100_000);
    await expect(write(file, 'x'.repeat(809_000))).rejects.toThrow(`The disk is full, so ${file} was not`);
    expect(textsIn(disk.path)).toEqual({ 'a.txt': 'old' });
  });

  test('a file keeps its permissions, unless others are given', async () => {
    const file = join(folderWith({ a: 'old' }), 'a');
    chmodSync(file, 0o775);
    await write(file, 'new');
    expect(statSync(file).mode & 0o777).toBe(0o775);
    await write(file, 'new', { mode: 0o600 });
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test.each(['there', 'missing'])('a link stays a link when its file is %s', async (name) => {
    const folder = folderWith({ there: 'old' });
    symlinkSync(name, join(folder, 'link'));
    await write(join(folder, 'link'), 'new');
    expect(lstatSync(join(folder, 'link')).isSymbolicLink()).toBe(true);
    expect(readFileSync(join(folder, name), 'utf8')).toBe('new');
  });

  test('a name of the greatest length is written', async () => {
    const folder = folderWith({});
    await write(join(folder, 'n'.repeat(255)), 'new');
    expect(textsIn(folder)).toEqual({ ['n'.repeat(255)]: 'new' });
  });

  test('an error names the file, and not its draft', async () => {
    const file = join(folderWith({}), 'missing', 'a.txt');
    await expect(write(file, 'new')).rejects.toThrow(file);
  });
});
