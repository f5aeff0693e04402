import { expect, test } from 'vitest';
import { agentOf, done, startTeam } from '#test/support/team.ts';

test('one agent’s pile does not starve another, and priority comes first', async () => {
  const gate = Promise.withResolvers<void>();
  const team = await startTeam(() => gate.promise.then(() => done()), {
    agents: ['ada', 'bob', 'cy'],
    config: { default: 'kanban: { max_in_progress: 3, max_in_progress_per_profile: 2 }' },
  });
  await team.call('board.pause', { paused: true });
  for (const assignee of ['ada', 'ada', 'ada', 'bob']) await team.create({ assignee });
  await team.create({ assignee: 'cy', priority: 1 });
  await team.call('board.pause', { paused: false });

  await expect.poll(() => team.requests.map(agentOf).sort()).toEqual(['ada', 'bob', 'cy']);
  const started = team.events.flatMap((it) =>
    it.type === 'task.event' && it.event.kind === 'started' ? [it.event.actor] : [],
  );
  expect(started).toEqual(['cy', 'ada', 'bob']);
  gate.resolve();
  await expect.poll(() => team.call('board.state', {})).toMatchObject({ open: 0 });
});

test('a promoted idea with no agent goes to the orchestrator, under whatever name it now has', async () => {
  const team = await startTeam(() => done(), {
    config: { default: 'kanban: { orchestrator_profile: ada }' },
  });
  const id = await team.create({ assignee: null, triage: true });
  await team.call('profile.rename', { profile: 'ada', name: 'eve' });
  await team.call('task.promote', { id });
  expect((await team.until(id, 'done')).task.assignee).toBe('eve');
  await team.call('profile.delete', { profile: 'eve' });
  expect(
    await team.call('config.get', { profile: 'default', key: 'kanban.orchestrator_profile' }),
  ).toBeNull();
});
