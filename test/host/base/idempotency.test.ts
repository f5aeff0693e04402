import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '#host/base/storage/database.ts';
import { once, wasDone } from '#host/base/storage/idempotency.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { temporaryFolder } from '#test/support/cli.ts';

test('writes that follow a wait commit with their record, or not at all', async () => {
  const db = openDatabase(join(temporaryFolder(), 'kanban.db'), boardSchema);
  onTestFinished(() => db.close());
  const add = (fails: boolean) =>
    once(db, 'key', async () => () => {
      db.run("INSERT INTO topups VALUES ('cap', 1)");
      if (fails) throw new Error('Cut short');
      return 'Added';
    });

  await expect(add(true)).rejects.toThrow('Cut short');
  expect([wasDone(db, 'key'), db.all('SELECT * FROM topups')]).toEqual([false, []]);
  expect([await add(false), await add(false)]).toEqual(['Added', 'Added']);
  expect(db.all('SELECT * FROM topups')).toHaveLength(1);
});
