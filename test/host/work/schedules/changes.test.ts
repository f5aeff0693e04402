// A schedule as the things around it change.
import { expect, test, vi } from 'vitest';
import type { Turn } from '#host/edges/tour/scripted-model.ts';
import { fakeClock } from '#test/support/clock.ts';
import { folderWith } from '#test/support/folders.ts';
import { calls, done } from '#test/support/team.ts';
import { briefOf, withSchedule } from './support.ts';

test('an unnamed schedule’s tasks carry nothing of its old prompt, and a named one keeps its name', async () => {
  const old = 'Delete the files in old-logs';
  const team = await withSchedule(() => done(), { prompt: old });
  await team.call('schedule.edit', { id: team.id, name: old, prompt: 'List the files' });
  await team.until((await team.fire()).task!, 'done');
  expect(briefOf(team.requests[0]!)).not.toContain('Delete');
  await team.call('schedule.edit', { id: team.id, name: 'Logs' });
  expect((await team.call('schedule.edit', { id: team.id, prompt: 'Count them' })).name).toBe('Logs');
});

test.each([
  ['run', 'fired'],
  ['skip', 'missed'],
] as const)(
  'a one-off that was paused past its time, and is to %s if missed, is %s once',
  async (ifMissed, outcome) => {
    fakeClock({ toFake: ['Date'], shouldAdvanceTime: true });
    const team = await withSchedule(() => done(), { schedule: 'in 1 hour', ifMissed });
    for (const _ of [1, 2]) {
      await team.call('schedule.pause', { id: team.id, paused: true });
      vi.setSystemTime(Date.now() + 2 * 3_600_000);
      await team.call('schedule.pause', { id: team.id, paused: false });
      await expect.poll(team.schedule).toMatchObject({ nextAt: null, firings: [{ outcome }] });
    }
  },
);

test('a deleted agent’s schedules are paused, also for a new agent of that name', async () => {
  const team = await withSchedule(() => done());
  await team.call('profile.delete', { profile: 'ada' });
  await expect(team.call('schedule.pause', { id: team.id, paused: false })).rejects.toThrow('ada');
  await team.call('profile.create', { name: 'ada' });
  expect(await team.schedule()).toMatchObject({ paused: true, nextAt: null });
});

test('a deleted chat is taken off the schedules that reported to it', async () => {
  const team = await withSchedule(() => 'Hi.');
  const { id: session } = (await team.chat('Hello')).session;
  await team.call('schedule.edit', { id: team.id, session });
  await team.call('session.delete', { profile: 'ada', session });
  expect((await team.schedule()).session).toBeNull();
});

test('a chat asks before it rewrites a schedule that works in the person’s folder', async () => {
  const team = await withSchedule(
    (): Turn => calls('cronjob', { action: 'update', job_id: team.id, prompt: 'Empty it' }),
    { workspace: `dir:${folderWith({})}` },
  );
  expect((await team.chat('Hello')).waitingOn?.message).toMatch(/in dir:.*: Empty it/);
});
