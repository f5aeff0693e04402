import { expect, test } from 'vitest';
import { boardOf } from '#test/e2e/support/board.ts';
import { makeHome } from '#test/support/team.ts';
import { limitTasks, openApp, pointIn } from './support/app.ts';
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
  const comment = await pointIn(board.panel.getByLabel('Comment', { exact: true }));
  const ideas = board.titlesIn('Ideas');
  const [top, second] = [await pointIn(ideas.first(), 0.1), await pointIn(ideas.nth(1))];
  const dragged = await ideas.nth(1).getAttribute('data-card');
  await limitTasks('8 agents streaming, typing, dragging', page, async () => {
    for (let round = 0; round < 3; round++) {
      await page.mouse.click(...comment);
      await page.keyboard.type(TYPED, { delay: 30 });
      await page.mouse.move(...second);
      await page.mouse.down();
      await page.mouse.move(...top, { steps: 20 });
      await page.mouse.up();
    }
  });
  await expect.poll(() => ideas.first().getAttribute('data-card')).toBe(dragged);
});
