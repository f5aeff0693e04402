import { expect, test } from 'vitest';
import { calls, inTurn, lastText, startTeam } from '#test/support/team.ts';

test('a checklist is kept with its session', async () => {
  const todos = [{ content: 'Read', status: 'completed' }, { content: 'Write' }];
  const { chat, requests } = await startTeam(
    inTurn(calls('todo', { todos }), 'Listed.', calls('todo'), 'Read it.'),
  );
  const { session } = await chat('Plan.');
  await chat('What is left?', { session: session.id });
  expect(lastText(requests.at(-1)!)).toBe('[x] Read\n[ ] Write');
});
