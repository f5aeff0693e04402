// What was stored while the clock was a year ahead, once the clock is right again.
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { backupsOf, backUpForToday } from '#host/base/storage/backups.ts';
import { openDatabase } from '#host/base/storage/database.ts';
import { approvePairing, requestPairing } from '#host/state/channels/pairings.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { fakeClock } from '#test/support/clock.ts';
import { done, makeHome, startTeam } from '#test/support/team.ts';

const RIGHT = '2031-03-01T10:10Z';
const AHEAD = '2032-03-01T10:10Z';

const setClock = (time: string) =>
  fakeClock({ toFake: ['Date'], now: Date.parse(time), shouldAdvanceTime: true });

const minutesTo = (time: number | null) => Math.round(((time ?? NaN) - Date.parse(RIGHT)) / 60_000);

function openBoardFile() {
  const db = openDatabase(join(temporaryFolder(), 'kanban.db'), boardSchema);
  onTestFinished(() => db.close());
  return db;
}

test.each([
  ['every 1h', 60],
  ['0 * * * *', 50],
  ['in 30m', 30],
  ['2033-03-01T10:10', 731 * 24 * 60],
])('the schedule "%s" next fires in %d minutes', async (schedule, minutes) => {
  const { attach } = await makeHome(() => done());
  setClock(AHEAD);
  const early = await attach('command');
  await early.call('schedule.create', { profile: 'ada', schedule, timezone: 'UTC', prompt: 'Look' });
  await early.close();
  setClock(RIGHT);
  const { call, create, until } = await attach();
  await until(await create(), 'done');
  expect(minutesTo((await call('schedule.list', {}))[0]!.nextAt)).toBe(minutes);
});

test('a clock that goes back a little does not repeat a firing', async () => {
  setClock('2031-03-01T09:30Z');
  const { call, create, until } = await startTeam(() => done());
  await call('schedule.create', { profile: 'ada', schedule: '0 * * * *', timezone: 'UTC', prompt: 'Look' });
  for (const time of ['2031-03-01T10:01Z', '2031-03-01T09:58Z']) {
    setClock(time);
    await until(await create(), 'done');
  }
  expect(await call('schedule.list', {})).toMatchObject([
    { nextAt: Date.parse('2031-03-01T11:00Z'), firings: [{ outcome: 'fired' }] },
  ]);
});

test.each([
  ['a failure', 400],
  ['a rate limit', 429],
])('a task that waits after %s goes on', async (_, status) => {
  setClock(AHEAD);
  let refuses = true;
  const { call, create, until, show } = await startTeam(() =>
    refuses ? { status, headers: { 'retry-after': '3600' }, body: { error: { message: 'No' } } } : done(),
  );
  const id = await create();
  await expect.poll(async () => (await show(id)).runs[0]?.endedAt).toBeTypeOf('number');
  refuses = false;
  for (const time of [RIGHT, '2031-03-01T11:11Z']) {
    setClock(time);
    await call('task.comment', { id, body: 'Any news?' });
    await new Promise(setImmediate);
  }
  expect((await until(id, 'done')).task.summary).toBe('Done.');
});

test('the digest shows what is new, and not what was seen', async () => {
  setClock(AHEAD);
  const { call, create, until } = await startTeam(() => done());
  const finish = async (title: string) => until(await create({ title }), 'done');
  const look = async () => {
    const { finished, spending, until: end } = await call('inbox.digest', {});
    await call('inbox.markSeen', { until: end });
    return { titles: finished.map(({ title }) => title).sort(), spent: spending.inputTokens > 0 };
  };
  await finish('Seen');
  await look();
  await finish('Unseen');
  setClock(RIGHT);
  await finish('Later');
  expect(await look()).toEqual({ titles: ['Later', 'Unseen'], spent: true });
  expect(await look()).toEqual({ titles: [], spent: false });
});

test('a pairing code has expired, and the stranger gets another', () => {
  const db = openBoardFile();
  const stranger = { user: '1', name: 'Sam', place: { guild: '', chat: '1', thread: '' } };
  const ask = () => requestPairing(db, { bot: 'ada', platform: 'telegram' }, stranger)!;
  setClock(AHEAD);
  const old = ask();
  setClock(RIGHT);
  expect(() => approvePairing(db, old)).toThrow('Nobody is waiting');
  expect(approvePairing(db, ask()).pairing.user).toBe('1');
});

test('a new backup is kept, and is the newest', async () => {
  const db = openBoardFile();
  const folder = join(await backUpForToday(db), '..');
  for (let day = 1; day <= 7; day += 1) {
    const file = join(folder, `kanban-2099-01-0${day}.db`);
    writeFileSync(file, '');
    utimesSync(file, new Date(2099, 0, day), new Date(2099, 0, day));
  }
  const made = await backUpForToday(db);
  expect(backupsOf(db.file)[0]?.path).toBe(made);
  expect(readdirSync(folder)).not.toContain('kanban-2099-01-01.db');
});
