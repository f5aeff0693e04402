import { appendFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import { folderWith } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, makeHome, shell } from '#test/support/team.ts';
import { briefOf, withSchedule } from './support.ts';

/** The files that each firing was told of. */
const namedIn = (requests: ScriptedRequest[], folder: string) =>
  requests
    .filter(({ step }) => step === 0)
    .map((request) =>
      briefOf(request)
        .split(`- ${folder}/`)
        .slice(1)
        .map((rest) => rest.split('\n')[0]!),
    );

const untilStill = ({ call }: Awaited<ReturnType<typeof withSchedule>>) =>
  expect.poll(async () => (await call('board.state', {})).moving).toBe(false);

test('500 files make one firing, and one that comes during it waits for the next', async () => {
  const folder = folderWith({ 'old.txt': '' });
  const team = await withSchedule(
    () => {
      if (team.requests.length === 1) writeFileSync(join(folder, 'late.txt'), '');
      return done();
    },
    { schedule: `watch:${folder}` },
  );
  const names = Array.from({ length: 500 }, (_, index) => `scans/${index}.txt`);
  mkdirSync(join(folder, 'scans'));
  for (const name of [...names, '.DS_Store', 'film.mp4.crdownload']) writeFileSync(join(folder, name), name);
  await team.untilDone(2);
  await untilStill(team);
  expect(namedIn(team.requests, folder)).toEqual([names.toSorted(), ['late.txt']]);
});

test('what came while Troupe was closed is caught up on, once it has settled, and can be read', async () => {
  const folder = folderWith({ 'same.txt': '', 'log.txt': 'one ' });
  const home = await makeHome(inTurn(shell(`cat ${folder}/log.txt`), (request) => done(lastText(request))));
  await home.cli.json(['-p', 'ada', 'cron', 'create', `watch:${folder}`, 'Read them']);
  appendFileSync(join(folder, 'log.txt'), 'two ');
  const team = await home.attach();
  const writer = setTimeout(() => appendFileSync(join(folder, 'log.txt'), 'three'), 300);
  onTestFinished(() => clearTimeout(writer));
  await expect.poll(async () => (await team.call('board.state', {})).moving).toBe(false);
  expect(await team.call('task.list', {})).toMatchObject([
    { summary: expect.stringContaining('one two three') },
  ]);
  expect(namedIn(home.requests, folder)).toEqual([['log.txt']]);
});

test('a firing is not set off by its own work, nor by its checks’', async () => {
  const folder = folderWith({});
  const team = await withSchedule(
    inTurn(
      calls('write_file', { path: 'notes.md', content: 'Read.' }),
      shell('mkdir done; mv *.txt done'),
      done(),
    ),
    { schedule: `watch:${folder}`, workspace: `dir:${folder}`, checks: ['echo passed > checked.xml'] },
  );
  writeFileSync(join(folder, 'bill.txt'), '');
  await team.untilDone(1);
  await untilStill(team);
  expect(namedIn(team.requests, folder)).toEqual([['bill.txt']]);
  // It could as well have been dropped there while the command ran.
  expect(lastText(team.requests[2]!)).toMatch(/changed while your calls ran[^]*done\/bill\.txt$/);
});

test('nor by what it leaves running', async () => {
  const folder = folderWith({});
  const team = await withSchedule(
    inTurn(
      calls('terminal', {
        command: 'until [ -f .go ]; do sleep 0.05; done; echo > late.log',
        background: true,
      }),
      async () => {
        writeFileSync(join(folder, '.go'), '');
        await expect.poll(() => existsSync(join(folder, 'late.log'))).toBe(true);
        return done();
      },
    ),
    { schedule: `watch:${folder}`, workspace: `dir:${folder}` },
  );
  await team.until((await team.fire()).task!, 'done');
  await untilStill(team);
  await team.untilDone(1);
});

test('a folder that goes away is reported once, and watched again when it is back', async () => {
  const folder = join(folderWith({ 'drive/a.txt': '' }), 'drive');
  const team = await withSchedule(() => done(), { schedule: `watch:${folder}` });
  await untilStill(team);
  renameSync(folder, `${folder}-away`);
  await expect
    .poll(() => team.call('inbox.list', {}))
    .toMatchObject([{ message: expect.stringContaining('is not there') }]);
  renameSync(`${folder}-away`, folder);
  const [item] = await team.call('inbox.list', {});
  await team.call('inbox.answer', { id: item!.id, text: 'now' });
  await untilStill(team);
  expect(await team.call('inbox.list', {})).toEqual([]);
  expect(team.requests).toEqual([]);
});

test('a path that is missing, relative or Troupe’s own is refused', async () => {
  const { attach, home } = await makeHome(() => done());
  const { call } = await attach('command');
  const watch = (path: string) =>
    call('schedule.create', { profile: 'ada', schedule: `watch:${path}`, prompt: 'Look' });
  await expect(watch(join(folderWith({}), 'typo'))).rejects.toThrow('is not there');
  await expect(watch('inbox')).rejects.toThrow('whole path');
  await expect(watch(home)).rejects.toThrow("Troupe's own files");
});
