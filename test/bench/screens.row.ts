// The screens that list things, and a document's preview, at the usual size and at ten times that.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '#host/base/storage/database.ts';
import { listTaskIds } from '#host/state/board/lists.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { openBoard, recordEvent } from '#host/state/databases/board.ts';
import { addItem } from '#host/state/inbox/items.ts';
import { recordFiring } from '#host/state/schedules/firings.ts';
import { lacksOffice } from '#test/documents/support/office.ts';
import { makeSamples } from '#test/documents/support/samples.ts';
import { book, ledger } from '#test/documents/support/sources.ts';
import { folderWith } from '#test/support/folders.ts';
import { calls, makeHome } from '#test/support/team.ts';
import { limitTasks, openApp, pointIn } from './support/app.ts';
import type { Home } from './support/home.ts';
import { seedBoard } from './support/seed.ts';
import { watchStalls } from './support/stalls.ts';

const OPENING_MS = 3000;
const SIZES = [1, 10];

const times = <T>(length: number, make: (at: number) => T): T[] =>
  Array.from({ length }, (_, at) => make(at));

const section = (at: number): string =>
  `## Finding ${at}\n\n${`The **total** for \`item${at}\` rose, as [the source](https://example.com) says. `.repeat(5)}\n\n- One\n- Two\n\n`;

async function openTimed(home: Home) {
  const { page, pid } = await openApp(home.home);
  const team = await home.attach('command');
  async function time(measure: string, opener: Locator): Promise<void> {
    const point = await pointIn(opener);
    const stalls = watchStalls({ call: team.call, pid });
    await limitTasks(measure, page, async () => {
      await page.mouse.click(...point);
      await stalls.during(() => sleep(OPENING_MS));
      await page.mouse.move(700, 400);
      for (let turn = 0; turn < 20; turn++) await page.mouse.wheel(0, 600).then(() => sleep(30));
    });
    stalls.report();
  }
  const place = (name: string): Locator => page.getByRole('button', { name: new RegExp(`^${name}`) }).first();
  return { ...team, page, time, place };
}

/** A tenth of the cards ask something, a tenth await review, and the finished ones are news and were firings. */
function seedNews({ home }: Home, schedules: string[]): void {
  const db = openDatabase(join(home, 'kanban.db'), boardSchema);
  const board = openBoard(db, () => {});
  const withStatus = (status: 'done' | 'triage' | 'ready'): string[] =>
    listTaskIds(board, { board: null, status, assignee: null, archived: false });
  db.transaction(() => {
    for (const [at, task] of withStatus('done').entries()) {
      recordEvent(board, task, 'completed', 'ada', null);
      for (const schedule of schedules)
        recordFiring(board, schedule, {
          dueAt: at,
          outcome: 'fired',
          task: schedule === schedules[0] ? task : null,
        });
    }
    const item = { profile: 'ada', session: null, detail: {} };
    for (const task of withStatus('triage'))
      addItem(board, { ...item, task, kind: 'question', message: 'Which one?', choices: ['This', 'That'] });
    for (const [at, task] of withStatus('ready').entries())
      addItem(board, { ...item, task, kind: 'review', message: section(at) });
  });
  db.close();
}

test.for(SIZES)('lists, %i times their usual size', async (size) => {
  const home = await makeHome(() => 'Hello.');
  const { call, close } = await home.attach('command');
  const schedules: string[] = [];
  for (let at = 0; at < 8 * size; at++) {
    await call('project.add', { path: folderWith({}), name: `project-${at}`, checks: ['npm test'] });
    schedules.push(
      (
        await call('schedule.create', {
          profile: 'ada',
          schedule: '0 9 * * 1-5',
          prompt: section(at),
          paused: true,
        })
      ).id,
    );
  }
  await close();
  seedBoard(home, 100 * size);
  seedNews(home, schedules);
  const { page, time, place } = await openTimed(home);
  await time(`Inbox of ${20 * size} items`, place('Inbox'));
  await expect.poll(() => page.getByText('Which one?').count()).toBe(10 * size);
  await time(`${8 * size} projects`, place('Projects'));
  await time(`${8 * size} schedules`, place('Schedules'));
  await page.mouse.wheel(0, -100_000);
  await sleep(500);
  await time(
    `History of ${70 * size} firings`,
    page
      .getByRole('main')
      .getByRole('button', { name: /history/i })
      .first(),
  );
});

test.skipIf(lacksOffice).for(SIZES)('previews, %i times their usual size', async (size) => {
  const folder = await makeSamples([
    [book(30 * size), ['book.docx', 'book.pdf']],
    [ledger(500 * size), ['ledger.xlsx']],
  ]);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const texts = {
    'report.md': times(100 * size, section).join(''),
    'table.csv': times(50 * size, (row) => times(10 * size, (at) => row * at).join()).join('\n'),
    'code.ts': times(1000 * size, (at) => `export const value${at} = measure('item', ${at});`).join('\n'),
  };
  folderWith(texts, folder);
  const artifacts = [...Object.keys(texts), 'book.docx', 'book.pdf', 'ledger.xlsx'];
  const home = await makeHome(() => calls('kanban_complete', { summary: 'Done.', artifacts }));
  const { page, time, place, create, until } = await openTimed(home);
  await until(await create({ workspace: `dir:${folder}` }), 'done');
  await place('Inbox').click();
  for (const name of artifacts) {
    await time(`${name}, ${size} times the usual`, page.getByRole('button', { name }));
    expect(await page.getByRole('dialog').locator('h2, td, code, iframe, canvas').count()).toBeGreaterThan(1);
    await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  }
});
