import { expect, test } from 'vitest';
import type { Task, TaskDetail } from '#shared/board.ts';
import { commandLineWithModel } from '../support/cli.ts';

test.each(['SIGINT', 'SIGTERM'] as const)('one gateway works the board until %s', async (signal) => {
  const { troupe } = await commandLineWithModel(() => ({
    calls: [{ name: 'kanban_complete', args: { summary: 'Done' } }],
  }));
  const gateway = troupe.start(['gateway', 'run']);
  await expect.poll(() => gateway.output.stdout).toContain('The gateway is running');

  expect(await troupe.json(['gateway', 'status'])).toMatchObject({ running: true, pid: gateway.child.pid });
  expect(await troupe.refusal(['gateway', 'run'])).toContain('already');
  const { id } = await troupe.json<Task>(['kanban', 'create', 'A', '--assignee', 'default']);
  await expect
    .poll(async () => (await troupe.json<TaskDetail>(['kanban', 'show', id])).task.status)
    .toBe('done');

  gateway.child.kill(signal);
  expect(await gateway.ended).toMatchObject({ status: 0, stderr: '' });
  expect(await troupe.json(['gateway', 'status'])).toMatchObject({ running: false, pid: null });
});
