import { expect, test } from 'vitest';
import type { Turn } from '#host/edges/tour/scripted-model.ts';
import { calls, done, inTurn, lastText, NO_APPROVALS, shell, startTeam } from '#test/support/team.ts';

const PROMPT = 'Check the oven';
const hourly = { schedule: 'every 1h', prompt: PROMPT };
const usage = { inputTokens: 4000, outputTokens: 1000 };

/** A task under a cap of 30,000 tokens makes one call to cronjob. A firing works until it is stopped. */
async function cappedTask(args: (id: string) => object, paused?: boolean) {
  let call: Turn = '';
  const maker = inTurn(
    () => call,
    (request) => done(lastText(request)),
  );
  const team = await startTeam(
    (request) =>
      request.messages[0]!.text.includes('A job')
        ? maker(request)
        : { ...shell(`echo ${request.step}`), usage },
    { config: { ada: NO_APPROVALS } },
  );
  const own =
    paused === undefined
      ? undefined
      : await team.call('schedule.create', { ...hourly, profile: 'ada', paused });
  call = calls('cronjob', args(own?.id ?? ''));
  const id = await team.create({ maxTokens: 30_000 });
  async function asked() {
    await team.until(id, 'blocked');
    return (await team.call('inbox.list', {}))[0]!;
  }
  async function expectFiringWithinCap() {
    const [schedule] = await team.call('schedule.list', {});
    expect((await team.until(schedule!.firings[0]!.task!, 'blocked')).task.waiting?.message).toContain(
      `budget of task ${id}`,
    );
    const { total } = await team.call('usage.report', {});
    expect(total.inputTokens + total.outputTokens).toBeLessThanOrEqual(31_500);
  }
  return { ...team, id, asked, expectFiringWithinCap };
}

test('a task’s schedule waits for a yes, and then fires under the task’s cap', async () => {
  const team = await cappedTask(() => ({ action: 'create', ...hourly }));
  const item = await team.asked();
  expect(item).toMatchObject({ kind: 'approval', message: expect.stringContaining(`every 1h: ${PROMPT}`) });
  expect(await team.call('schedule.list', {})).toEqual([]);

  await team.call('inbox.approve', { id: item.id });
  await team.until(team.id, 'done');
  await team.call('schedule.run', { id: (await team.call('schedule.list', {}))[0]!.id });
  await team.expectFiringWithinCap();
});

test.each([
  ['rewrite', { action: 'update', schedule: 'every 2m' }],
  ['resume', { action: 'resume' }],
])('a task cannot %s a schedule when the person says no', async (_, args) => {
  const team = await cappedTask((job_id) => ({ ...args, job_id }), true);
  await team.call('inbox.deny', { id: (await team.asked()).id });
  expect((await team.until(team.id, 'done')).task.summary).toContain('denied');
  expect(await team.call('schedule.list', {})).toMatchObject([{ ...hourly, paused: true, creator: null }]);
});

test('a task that fires the person’s schedule pays for that firing alone', async () => {
  const team = await cappedTask((job_id) => ({ action: 'run', job_id }), false);
  await expect.poll(() => team.call('schedule.list', {})).toMatchObject([{ creator: null, firings: [{}] }]);
  await team.expectFiringWithinCap();
});

test('a task’s schedule becomes the person’s own when they edit it', async () => {
  const team = await cappedTask(() => ({ action: 'create', ...hourly }));
  await team.call('inbox.approve', { id: (await team.asked()).id });
  await team.until(team.id, 'done');
  const [schedule] = await team.call('schedule.list', {});
  expect(schedule?.creator).toBe(team.id);
  expect((await team.call('schedule.edit', { id: schedule!.id, name: 'Mine' })).creator).toBeNull();
});
