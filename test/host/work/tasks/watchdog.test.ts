import { expect, test, vi } from 'vitest';
import { fakeClock } from '#test/support/clock.ts';
import { agentOf, calls, shell, startTeam } from '#test/support/team.ts';

async function runningTask(maxRuntime: number) {
  fakeClock({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  const asked = Promise.withResolvers<void>();
  const team = await startTeam(
    () => {
      asked.resolve();
      return shell('sleep 600');
    },
    { config: { default: 'kanban: { failure_limit: 1 }' } },
  );
  const id = await team.create({ maxRuntime });
  await asked.promise;
  return { team, id };
}

test('a night asleep does not count as time running', async () => {
  const { team, id } = await runningTask(10);
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  vi.advanceTimersByTime(9000);
  await team.call('task.stop', { id });
  expect((await team.show(id)).runs).toMatchObject([{ outcome: 'stopped' }]);
  expect(await team.call('inbox.list', {})).toEqual([]);
});

test('a worker that answers no heartbeat for a minute is ended', async () => {
  const { team, id } = await runningTask(3600);
  // No answer can arrive between ticks that are played in one go.
  vi.advanceTimersByTime(61_000);
  vi.useRealTimers();
  const { runs } = await team.until(id, 'blocked');
  expect(runs).toMatchObject([{ outcome: 'stalled', error: 'The worker process stopped answering.' }]);
});

test('a live run that gets nowhere is ended, unless its command or its model was given that long', async () => {
  fakeClock({ toFake: ['setInterval', 'clearInterval'] });
  const long = calls('terminal', { command: 'sleep 600', timeout: 900 });
  const team = await startTeam((request) => (agentOf(request) === 'bob' ? long : { fault: 'hang' }), {
    agents: ['ada', 'bob', 'cy'],
    config: { default: 'kanban: { failure_limit: 1, stall_timeout: 60 }' },
  });
  await team.call('config.set', { profile: 'cy', values: { 'model.first_token_timeout': 900 } });
  const patient = [await team.create({ assignee: 'bob' }), await team.create({ assignee: 'cy' })];
  await expect.poll(() => team.requests).toHaveLength(2);
  await expect
    .poll(async () => (await team.call('activity.list', {})).map(({ doing }) => doing.kind))
    .toContain('tool');
  const id = await team.create();
  await expect.poll(() => team.requests).toHaveLength(3);

  // A second for each look, so that heartbeats are answered in between.
  await expect
    .poll(() => (vi.advanceTimersByTime(1000), team.show(id)))
    .toMatchObject({
      runs: [{ outcome: 'stalled', error: 'The run made no progress for 1m.' }],
    });
  for (const other of patient) expect((await team.show(other)).task.status).toBe('running');
});
