import { expect, test } from 'vitest';
import type { Schedule } from '#shared/api/schedules.ts';
import { fakeClock } from '#test/support/clock.ts';
import { repositoryWith } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, makeHome, startTeam } from '#test/support/team.ts';

function setClock(time: string) {
  fakeClock({ toFake: ['Date'], now: Date.parse(time), shouldAdvanceTime: true });
}

test('a firing is a task on the board, and firings do not overlap', async () => {
  const gate = Promise.withResolvers<void>();
  const team = await startTeam((request) => gate.promise.then(() => done(lastText(request))));
  const { id } = await team.cli.json<Schedule>([
    '-p',
    'ada',
    'cron',
    'create',
    'every 1s',
    'Water the plants',
  ]);
  // A busy machine may be a second late for the first, which then counts as missed.
  const firings = async () =>
    (await team.call('schedule.list', {}))[0]!.firings.filter(({ outcome }) => outcome !== 'missed');
  await expect.poll(firings).toMatchObject([{ outcome: 'overlapped' }, { outcome: 'fired' }]);
  expect(await team.cli.refusal(['cron', 'run', id])).toContain('is still open');

  expect(await team.cli.json(['cron', 'pause', id])).toMatchObject({ paused: true, nextAt: null });
  gate.resolve();
  const [task, ...others] = await team.call('task.list', {});
  expect((await team.until(task!.id, 'done')).task.summary).toContain('Water the plants');
  expect(others).toEqual([]);

  await team.call('schedule.edit', { id, schedule: 'every day at 9', timezone: 'Pacific/Chatham' });
  expect(await team.cli.text(['cron', 'resume', id])).toContain('09:00 Pacific/Chatham');
  expect(await team.cli.text(['cron', 'history', id])).toContain(' Pacific/Chatham');
});

test('after a night closed, one firing runs and the rest are reported as missed', async () => {
  const home = await makeHome(() => done());
  setClock('2027-01-01T22:30Z');
  const evening = await home.attach('command');
  const hourly = { profile: 'ada', schedule: '0 * * * *', timezone: 'UTC', prompt: 'Check' };
  await evening.call('schedule.create', { ...hourly, name: 'Late' });
  setClock('2027-01-01T22:31Z');
  await evening.call('schedule.create', { ...hourly, name: 'Never', ifMissed: 'skip' });
  await evening.close();

  setClock('2027-01-02T07:30Z');
  const morning = await home.attach();
  const nextAt = Date.parse('2027-01-02T08:00Z');
  await expect
    .poll(() => morning.call('schedule.list', {}))
    .toMatchObject([
      {
        nextAt,
        firings: [
          { outcome: 'fired', status: 'done' },
          { outcome: 'missed', count: 8 },
        ],
      },
      { nextAt, firings: [{ outcome: 'missed', count: 9 }] },
    ]);
  expect(await morning.call('task.list', {})).toMatchObject([{ title: 'Late' }]);
});

test.each([-5, 3])('a host killed %i ms from the moment of firing fires once', async (offset) => {
  const home = await makeHome(() => done());
  const gateway = home.cli.start(['gateway', 'run']);
  await expect.poll(() => gateway.output.stdout + gateway.output.stderr).not.toBe('');
  const client = await home.attach('command');
  const { nextAt } = await client.call('schedule.create', {
    profile: 'ada',
    schedule: 'in 1s',
    prompt: 'Ring',
  });
  await client.close();
  setTimeout(() => gateway.child.kill('SIGKILL'), nextAt! + offset - Date.now());
  await gateway.ended;

  const next = await home.attach();
  await expect
    .poll(() => next.call('schedule.list', {}))
    .toMatchObject([{ nextAt: null, firings: [{ status: 'done' }] }]);
  expect(await next.call('task.list', {})).toHaveLength(1);
});

test('an agent schedules its own work, but not too often and not from a firing', async () => {
  const create = (schedule: string) =>
    calls('cronjob', { action: 'create', schedule, prompt: 'Check the oven' });
  const chat = inTurn(create('every 5s'), create('every 2h'), 'Set.');
  const firing = inTurn(create('every 3h'), (request) => done(lastText(request)));
  const team = await startTeam((request) =>
    (request.tools.includes('kanban_complete') ? firing : chat)(request),
  );
  const { session } = await team.chat('Remind me');
  expect(lastText(team.requests[1]!)).toContain('at least a minute');
  const [schedule] = await team.call('schedule.list', {});
  expect(schedule).toMatchObject({ profile: 'ada', schedule: 'every 2h', session: session.id });

  const { firings } = await team.call('schedule.run', { id: schedule!.id });
  expect((await team.until(firings[0]!.task!, 'done')).task.summary).toContain('cannot start more');
  expect(await team.call('schedule.list', {})).toHaveLength(1);
});

test('an agent cannot pass its number of schedules by resuming one', async () => {
  const team = await startTeam(
    inTurn((request) => calls('cronjob', { action: 'resume', job_id: lastText(request) }), lastText),
  );
  const create = () => team.call('schedule.create', { profile: 'ada', schedule: 'every 9h', prompt: 'Look' });
  const { id } = await create();
  await team.call('schedule.pause', { id, paused: true });
  const [other] = await Promise.all(Array.from({ length: 20 }, create));
  expect((await team.chat(id)).reply).toContain('You have 20 schedules');
  await team.call('schedule.remove', { id: other!.id });
  expect((await team.chat(id)).reply).toContain('Done: resume');
});

test('a pause stands when it comes while an edit is being checked', async () => {
  const team = await startTeam(() => done());
  const { id } = await team.call('schedule.create', {
    profile: 'ada',
    schedule: '0 9 * * *',
    prompt: 'Look',
  });
  const workspace = `worktree:${repositoryWith({ 'a.txt': 'a' }).path}`;
  await Promise.all([
    team.call('schedule.edit', { id, workspace, schedule: '0 10 * * *' }),
    team.call('schedule.pause', { id, paused: true }),
  ]);
  expect(await team.call('schedule.list', {})).toMatchObject([{ workspace, paused: true, nextAt: null }]);
});
