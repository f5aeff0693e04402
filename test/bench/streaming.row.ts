import { expect, test } from 'vitest';
import { boardOf } from '#test/e2e/support/board.ts';
import { makeHome } from '#test/support/team.ts';
import { longestTask, openApp } from './support/app.ts';
import { limit } from './support/figures.ts';
import { seedBoard } from './support/seed.ts';

const AGENTS = ['ada', 'bea', 'cy', 'dee', 'eli', 'fay', 'gus', 'hal'];
const PARAGRAPH =
  'The **first** thing to do is to read `notes.md`, and then:\n\n- weigh it\n- write it up\n\n';
const TYPED = 'Please keep the summary short, and name each file that you have changed.';

test('streaming', async () => {
  // Fifty words a second from each agent, for longer than the row lasts.
  const home = await makeHome(() => ({ text: PARAGRAPH.repeat(400), pace: 20 }), { agents: AGENTS });
  seedBoard(home, 30);
  const { page } = await openApp(home.home);
  const client = await home.attach('command');
  for (const assignee of AGENTS) await client.create({ assignee, title: `Work of ${assignee}` });
  await expect.poll(() => home.requests).toHaveLength(AGENTS.length);

  const board = boardOf(page);
  await board.opener('Work of ada').click();
  await board.panel.getByText('weigh it').first().waitFor();
  const ideas = board.titlesIn('Ideas');
  const longest = await longestTask(page, async () => {
    for (let round = 0; round < 3; round++) {
      await board.panel.getByLabel('Comment', { exact: true }).pressSequentially(TYPED, { delay: 30 });
      const second = await ideas.nth(1).getAttribute('data-card');
      await board.drag(ideas.nth(1), ideas.first(), { x: 0.5, y: 0.1 });
      await expect.poll(() => ideas.first().getAttribute('data-card')).toBe(second);
    }
  });
  limit('8 agents streaming, typing, dragging: longest task', longest, 'ms', 50);
});
