import { expect, onTestFinished, test, vi } from 'vitest';
import { shell, startTeam } from '#test/support/team.ts';

async function runningTask(maxRuntime: number) {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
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
