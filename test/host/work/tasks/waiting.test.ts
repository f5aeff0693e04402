import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startTeam } from '#test/support/team.ts';

test('every waiting card says why', async () => {
  const team = await startTeam(() => ({ fault: 'hang' }), {
    agents: ['ada', 'gone', 'mute'],
    config: { default: 'kanban: { max_in_progress: 1 }' },
  });
  const kindOf = async (id: string) => (await team.show(id)).task.waiting?.kind;
  writeFileSync(join(team.folderOf('mute'), 'config.yaml'), '');
  const running = await team.create();
  await team.until(running, 'running');
  const cards = {
    triage: await team.create({ triage: true }),
    parents: await team.create({ parents: [running] }),
    unassigned: await team.create({ assignee: null }),
    missing_profile: await team.create({ assignee: 'gone' }),
    no_model: await team.create({ assignee: 'mute' }),
    capacity: await team.create(),
    person: await team.create(),
  };
  await team.call('profile.delete', { profile: 'gone' });
  await team.call('task.block', { id: cards.person });

  expect(await Promise.all(Object.values(cards).map(kindOf))).toEqual(Object.keys(cards));
  expect(await kindOf(running)).toBeUndefined();
  await team.call('board.pause', { paused: true });
  expect(await kindOf(cards.capacity)).toBe('paused');
});
