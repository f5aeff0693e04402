import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backupsOf, backUpForToday } from '#host/base/storage/backups.ts';
import { openDatabase } from '#host/base/storage/database.ts';
import { temporaryFolder } from '#test/support/cli.ts';

const V1 = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')";
const V2 = 'ALTER TABLE notes RENAME TO memos';

test('a migration is preceded by a backup, and an older version then refuses the file untouched', () => {
  const file = join(temporaryFolder(), 'data.db');
  openDatabase(file, [V1]).close();
  openDatabase(file, [V1, V2]).close();
  const before = openDatabase(backupsOf(file)[0]!.path, [V1]);
  expect(before.column('SELECT text FROM notes')).toEqual(['kept']);
  before.close();

  const bytes = readFileSync(file);
  expect(() => openDatabase(file, [V1])).toThrow('newer version');
  expect(readFileSync(file)).toEqual(bytes);
});

test('seven daily backups are kept, and those of migrations', async () => {
  const folder = temporaryFolder();
  const file = join(folder, 'data.db');
  openDatabase(file, [V1]).close();
  const db = openDatabase(file, [V1, V2]);
  for (let day = 1; day <= 8; day += 1) {
    const old = join(folder, 'backups', `data-2020-01-0${day}.db`);
    writeFileSync(old, '');
    utimesSync(old, day, day);
  }
  await backUpForToday(db);
  db.close();
  const names = readdirSync(join(folder, 'backups')).sort();
  expect(names).toHaveLength(8);
  expect([names[0], names.at(-1)]).toEqual(['data-2020-01-03.db', 'data-v1.db']);
});

test('damage is found in a database that has been open since before it', () => {
  const file = join(temporaryFolder(), 'kanban.db');
  const schema = ['CREATE TABLE notes (text TEXT)'];
  openDatabase(file, schema).close();
  const db = openDatabase(file, schema);
  db.verify();
  writeFileSync(file, readFileSync(file).fill(7, 4096));
  expect(() => db.verify()).toThrow('is damaged');
  db.close();
});
