import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import type { Schedule } from '#shared/api/schedules.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { SSHD, startSshd } from '#test/backends/support/sshd.ts';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { done, inTurn, lastText, shell, startTeam, UNCONFINED } from '#test/support/team.ts';
import { briefOf, quietly, withSchedule } from './support.ts';

const counting = (file: string) =>
  inTurn(shell(`echo x >> ${file}; wc -l < ${file}`), (request) =>
    done(`Count ${/\d+/.exec(lastText(request))}`),
  );

test('firings share a folder, and each is told when the last ran and what was reported', async () => {
  const team = await withSchedule(counting('seen'));
  for (const count of [1, 2]) {
    const { task } = await team.until((await team.fire()).task!, 'done');
    expect(task.summary).toBe(`Count ${count}`);
  }
  expect(briefOf(team.requests[0]!)).toMatch(/firing of a schedule[^]*It is the first/);
  expect(briefOf(team.requests.at(-1)!)).toMatch(/The last one ran at \d{4}-\d\d-\d\d \d\d:\d\d[^]*Count 1/);
  expect((await team.schedule()).lastResult?.summary).toBe('Count 2');
});

test.each([
  ['in', ''],
  ['without', UNCONFINED],
])('one that works elsewhere writes its own folder unasked, %s the sandbox', async (_, ada) => {
  const workspace = `dir:${folderWith({})}`;
  const team = await withSchedule(
    counting('"$TROUPE_SCHEDULE_FOLDER/seen"'),
    { workspace },
    { config: { ada } },
  );
  await team.until((await team.fire()).task!, 'done');
  expect((await team.until((await team.fire()).task!, 'done')).task.summary).toBe('Count 2');
});

test('its tasks get its folder, checks, reviewer and budget, until those are taken away', async () => {
  const team = await startTeam(() => done());
  const folder = folderWith({ ready: '' });
  const terms = [
    '--workspace',
    `dir:${folder}`,
    '--check',
    'test -f ready',
    '--reviewer',
    'me',
    '--max-tokens',
    '90k',
  ];
  const { id } = await team.cli.json<Schedule>([
    '-p',
    'ada',
    'cron',
    'create',
    'weekdays at 8:30',
    'Look',
    ...terms,
  ]);
  const { firings } = await team.call('schedule.run', { id });
  const { task } = await team.until(firings[0]!.task!, 'review');
  expect(task).toMatchObject({ workspace: folder, verdict: 'passed', reviewer: 'me', maxTokens: 90_000 });
  expect(
    await team.cli.json(['cron', 'edit', id, '--no-workspace', '--no-check', '--no-reviewer']),
  ).toMatchObject({ workspace: null, checks: [], reviewer: null, maxTokens: 90_000 });
});

test('a quiet firing leaves a line in the history and its cost, and nothing else', async () => {
  const usage = { inputTokens: 900, outputTokens: 100 };
  const team = await withSchedule(({ tools }) =>
    tools.includes('kanban_complete') ? { ...quietly(), usage } : 'Hi.',
  );
  const { session } = await team.chat('Hello');
  await team.call('schedule.edit', { id: team.id, session: session.id, reviewer: 'me' });
  await team.until((await team.fire()).task!, 'archived');

  expect(await team.schedule()).toMatchObject({
    firings: [{ quiet: true, summary: 'Nothing new.', tokens: 1000 }],
    lastResult: null,
    spent: { tokens: 1000 },
  });
  expect(await team.call('task.list', { archived: true })).toEqual([]);
  expect(await team.call('inbox.list', {})).toEqual([]);
  expect(await team.call('inbox.digest', {})).toMatchObject({ finished: [], missed: [], setbacks: [] });
  expect(team.events.filter((it) => it.type === 'task.event' && it.event.kind === 'completed')).toEqual([]);
  expect((await team.call('session.show', { profile: 'ada', session: session.id })).messages).toHaveLength(2);
  expect(team.requests).toHaveLength(2);
});

test('only a firing is offered `quiet`, and another task cannot vanish by it', async () => {
  const team = await withSchedule(() => quietly());
  await team.until(await team.create(), 'done');
  await team.until((await team.fire()).task!, 'archived');
  expect(team.requests.map(({ body }) => JSON.stringify(body).includes('"quiet":{'))).toEqual([false, true]);
});

test('a firing whose check fails is not quiet', async () => {
  const team = await withSchedule(() => quietly(), { checks: ['false'] });
  await team.until((await team.fire()).task!, 'blocked');
  expect(await team.call('inbox.list', {})).toMatchObject([{ kind: 'failure' }]);
});

test('a quiet firing’s empty worktree is removed, and one with work to merge is not quiet', async () => {
  let command = 'true';
  const workspace = `worktree:${repositoryWith({ 'a.txt': 'a' }).path}`;
  const team = await withSchedule(
    inTurn(() => shell(command), quietly()),
    { workspace },
  );
  const { task } = await team.until((await team.fire()).task!, 'archived');
  expect(existsSync(task.workspace!)).toBe(false);
  command = 'echo b > a.txt';
  await team.until((await team.fire()).task!, 'done');
});

test('a result goes to its chat with no model call, after the turn that is under way', async () => {
  const turn = Promise.withResolvers<string>();
  const team = await withSchedule(({ tools }) =>
    tools.includes('kanban_complete') ? done('Rain at noon.') : turn.promise,
  );
  const { id: session } = await team.call('chat.send', { profile: 'ada', text: 'Hello' });
  await team.call('schedule.edit', { id: team.id, session });
  await team.until((await team.fire()).task!, 'done');
  turn.resolve('Hi.');
  await expect
    .poll(async () =>
      (await team.call('session.show', { profile: 'ada', session })).messages.map(({ text }) => text),
    )
    .toEqual(['Hello', 'Hi.', expect.stringContaining('is done: Look'), 'Rain at noon.']);
  expect(team.requests).toHaveLength(2);
});

test.skipIf(lacks(SSHD))('over SSH, the folder lasts and the condition runs there', async () => {
  const sshd = await startSshd();
  onTestFinished(() => sshd.stop());
  const config = { ada: `terminal: ${JSON.stringify(sshd.settings)}` };
  const team = await withSchedule(counting('seen'), { condition: 'pwd' }, { config });
  await team.until((await team.fire()).task!, 'done');
  expect((await team.until((await team.fire()).task!, 'done')).task.summary).toBe('Count 2');
  expect(briefOf(team.requests[0]!)).toContain(`.troupe-work/${team.id}`);
});
