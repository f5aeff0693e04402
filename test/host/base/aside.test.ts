import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAside, verifyAside } from '#host/base/storage/aside.ts';
import { openDatabase } from '#host/base/storage/database.ts';
import { temporaryFolder } from '#test/support/cli.ts';

test.for([20, 2000])('a database of %i pages is copied, and its damage is found', async (pages) => {
  const [file, copy] = ['a.db', 'b.db'].map((name) => join(temporaryFolder(), name)) as [string, string];
  const db = openDatabase(file, ['CREATE TABLE notes (text)']);
  db.transaction(() => {
    for (let at = 0; at < pages; at++) db.run('INSERT INTO notes VALUES (?)', 'x'.repeat(3000));
  });
  db.close();
  await runAside(file, 'VACUUM INTO ?', copy);
  expect(statSync(copy).size).toBe(statSync(file).size);
  await verifyAside(copy);

  const fd = openSync(copy, 'r+');
  writeSync(fd, 'Not a page', 10 * 4096);
  await expect(verifyAside(copy, 'Its original')).rejects.toThrow('Its original is damaged');
  writeSync(fd, 'Not a header', 0);
  closeSync(fd);
  await expect(verifyAside(copy)).rejects.toMatchObject({ damaged: true });
});
