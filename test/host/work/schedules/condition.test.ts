import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fakeClock } from '#test/support/clock.ts';
import { folderWith } from '#test/support/folders.ts';
import { NO_SANDBOX, plantPerson } from '#test/support/sandbox.ts';
import { calls, done, inTurn, lastText, NO_APPROVALS, startTeam, UNCONFINED } from '#test/support/team.ts';
import { briefOf, withSchedule } from './support.ts';

const QUARTER_MS = 15 * 60_000;

test('a week of polling every 15 minutes, with three events, makes three cards and three model calls', async () => {
  const start = Date.parse('2031-03-03T00:00:01Z');
  fakeClock({ toFake: ['Date'], now: start, shouldAdvanceTime: true });
  const folder = folderWith({});
  const team = await withSchedule(
    (request) => done(/(?<= {4})News \d+/.exec(briefOf(request))![0]),
    {
      schedule: '*/15 * * * *',
      workspace: `dir:${folder}`,
      condition: 'test -f news && cat news && rm news',
    },
    { config: { ada: UNCONFINED } },
  );
  const news = [40, 300, 672];
  for (let poll = 1; poll <= 7 * 96; poll += 1) {
    if (news.includes(poll)) writeFileSync(join(folder, 'news'), `News ${poll}`);
    vi.setSystemTime(start + poll * QUARTER_MS);
    // Any change has the dispatcher read the clock.
    await team.call('board.pause', { paused: false });
    await expect
      .poll(async () => (await team.schedule()).nextAt, { interval: 10 })
      .toBeGreaterThan(Date.now());
    if (news.includes(poll)) await team.untilDone(news.indexOf(poll) + 1);
  }

  const summaries = news.map((poll) => `News ${poll}`);
  expect((await team.call('task.list', { archived: true })).map(({ summary }) => summary)).toEqual(summaries);
  expect(team.requests).toHaveLength(3);
  // These are what the desktop notifies of.
  const told = () =>
    team.events.filter((it) => it.type === 'task.event' && ['completed', 'blocked'].includes(it.event.kind));
  await expect.poll(told).toHaveLength(3);
  expect(await team.call('inbox.list', {})).toEqual([]);
  expect(await team.call('inbox.digest', {})).toMatchObject({ finishedCount: 3, missed: [] });
  const history = await team.call('schedule.history', { id: team.id });
  expect(history.map(({ count }) => count)).toEqual([1, 371, 1, 259, 1, 39]);
});

test.each([
  ['echo oops >&2; exit 1', 'exit code 1. oops'],
  ['exit 2', 'exit code 2'],
  ['if then', 'yntax error'],
  ['sleep 30', 'ran for over 1 seconds'],
])('"%s" is a failure', async (condition, cause) => {
  const config = { default: 'kanban: { check_timeout: 1 }' };
  const team = await withSchedule(() => done(), { condition }, condition === 'sleep 30' ? { config } : {});
  expect(await team.fire()).toMatchObject({
    outcome: 'failed',
    error: { en: expect.stringContaining(cause) },
  });
  expect(team.requests).toEqual([]);
});

test('the person hears of a failure once, and can try again from the Inbox', async () => {
  const folder = folderWith({});
  const team = await withSchedule(() => done(), { workspace: `dir:${folder}`, condition: 'cat feed' });
  await team.fire();
  expect(await team.cli.refusal(['cron', 'run', team.id])).toContain('No such file');
  const items = await team.call('inbox.list', {});
  expect(items).toMatchObject([
    { kind: 'failure', message: expect.stringContaining('“Look” could not run') },
  ]);
  expect((await team.schedule()).firings).toMatchObject([{ outcome: 'failed', count: 2 }]);

  await team.call('secret.set', { profile: 'ada', key: 'FEED_TOKEN', value: 'a8f3k2m9x7q4w1z6' });
  writeFileSync(join(folder, 'feed'), 'Signed with a8f3k2m9x7q4w1z6');
  await team.call('inbox.answer', { id: items[0]!.id, text: 'now' });
  await team.untilDone(1);
  expect(briefOf(team.requests[0]!)).toContain('Signed with [secret:FEED_TOKEN]');
  expect(await team.call('inbox.list', {})).toEqual([]);
});

test('the cut in one long line leaves no part of a secret', async () => {
  const team = await withSchedule(() => done(), {
    condition: `yes "$(cat key)" | head -n 9000 | tr -d '\\n'`,
    workspace: `dir:${folderWith({ key: `${'qz'.repeat(30)}7` })}`,
  });
  await team.call('secret.set', { profile: 'ada', key: 'FEED_TOKEN', value: `${'qz'.repeat(30)}7` });
  await team.until((await team.fire()).task!, 'done');
  const kept = globSync(join(team.home, 'kanban/briefs/*/*')).map((file) => readFileSync(file, 'utf8'));
  const told = [briefOf(team.requests[0]!), ...kept].join('\n');
  expect(told).toContain('[The rest was cut.]');
  expect(told.match(/qzq/)?.[0]).toBeUndefined();
});

test('what a condition leaves running does not hold its firing up', async () => {
  const team = await withSchedule(() => done(), { condition: 'sleep 600 & exit 1' });
  expect(await team.fire()).toMatchObject({ outcome: 'skipped' });
});

test.skipIf(NO_SANDBOX)('a condition runs in the sandbox', async () => {
  const person = plantPerson();
  const team = await withSchedule(() => done(), {
    condition: 'cat ~/.ssh/id_ed25519; touch ~/Documents/left; echo Ran',
  });
  await team.until((await team.fire()).task!, 'done');
  expect(briefOf(team.requests[0]!)).toMatch(/^ {4}Ran$/m);
  expect(briefOf(team.requests[0]!)).not.toContain('PLANTED');
  expect(existsSync(join(person, 'Documents', 'left'))).toBe(false);
});

const writing = (command: string) =>
  inTurn(calls('cronjob', { action: 'create', schedule: 'every 1h', prompt: 'Look', if: command }), lastText);

test('a condition that an agent wrote waits for a yes, also in a chat with approvals off', async () => {
  const team = await startTeam(writing('test -f news'), { config: { ada: NO_APPROVALS } });
  const { waitingOn } = await team.chat('Keep an eye on it');
  expect(waitingOn?.message).toContain('test -f news');
  expect(await team.call('schedule.list', {})).toEqual([]);
  await team.call('inbox.approve', { id: waitingOn!.id });
  await expect.poll(() => team.call('schedule.list', {})).toMatchObject([{ condition: 'test -f news' }]);
});

test.each([
  ['approvals: { deny: ["date *"] }', 'has forbidden'],
  ['toolsets: [cronjob]', 'may not run commands'],
])('with %s, an agent cannot write one', async (ada, cause) => {
  const team = await startTeam(writing('true && date -u'), { config: { ada } });
  await team.chat('Keep an eye on it');
  expect(lastText(team.requests.at(-1)!)).toContain(cause);
  expect(await team.call('schedule.list', {})).toEqual([]);
});
