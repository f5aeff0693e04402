import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { dayAfter, dayOf } from '#shared/days.ts';
import { calls, done, lastText, startTeam } from '#test/support/team.ts';

const DAY = 86_400_000;
const ago = (days: number) => dayAfter(dayOf(), -days);

test('what the team did in a range of days is told to the person and the lead, with results and cost', async () => {
  const { create, until, call, chat, cli, home, requests } = await startTeam(
    ({ tools, step }) => {
      if (tools.includes('kanban_complete')) return { ...done('Sent the report.'), usage: { cost: 0.25 } };
      return step === 0 ? calls('kanban_list', { since: '14d', until: '7d' }) : 'Told.';
    },
    { config: { ada: 'toolsets: [kanban]' } },
  );
  const [old, recent] = [await create({ title: 'Old' }), await create({ title: 'Recent' })];
  for (const id of [old, recent]) await until(id, 'done');
  await call('task.archive', { id: old });
  const then = new Date(`${ago(10)}T23:59`).getTime();
  const db = new Sqlite(join(home, 'kanban.db'));
  db.prepare('UPDATE tasks SET completed_at = ? WHERE id = ?').run(then, old);
  db.prepare('UPDATE runs SET started_at = ?, ended_at = ? WHERE task = ?').run(then - DAY, then, old);
  db.prepare('UPDATE usage SET day = ? WHERE task = ?').run(ago(10), old);
  db.close();

  const between = (first: number, last: number) =>
    call('task.history', { since: ago(first), until: ago(last) });
  expect(await between(10, 10)).toMatchObject({
    tasks: [{ id: old }],
    finishedCount: 1,
    spending: { cost: 0.25 },
  });
  expect(await call('task.history', { since: 'Yesterday' })).toMatchObject({ since: ago(1), count: 1 });
  expect(await between(11, 11)).toMatchObject({ tasks: [{ id: old }], finishedCount: 0 });
  expect(await cli.json(['kanban', 'list', '--since', ago(9)])).toMatchObject([{ id: recent }]);
  await expect(call('task.history', { since: '2026-02-30' })).rejects.toThrow('is not a date');

  await chat('What did we do last week?');
  expect(lastText(requests.at(-1)!).split('\n')).toEqual([
    expect.stringContaining('1 worked on, 1 finished. Spent, with chats: $0.25'),
    `${old} archived (ada, ${ago(10)}, $0.25): Old → Sent the report.`,
  ]);

  await call('board.pause', { paused: true });
  const [idea, ready] = [await create({ triage: true }), await create()];
  expect(await call('task.agenda', { profile: 'ada' })).toMatchObject({
    working: [],
    next: [{ id: ready }, { id: idea }],
    latest: [{ id: recent }, { id: old }],
  });
});
