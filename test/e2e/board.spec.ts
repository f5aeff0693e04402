import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';

test('cards are moved by mouse and keyboard in three views, on a board of any size', async ({ launch }) => {
  const { app, page, call } = await launch({
    team: ['researcher', 'writer'],
    script: () => ({ text: 'Reading the brief', fault: 'hang' }),
  });
  const { card, column, opener, panel, titlesIn, carry, drag, show, choose } = boardOf(page);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const hint = page.getByRole('main').getByRole('status');
  const toasts = page.getByRole('region', { name: /^Notifications/ });
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(1280, 800));
  for (const title of ['One', 'Two', 'Three']) await call('task.create', { title });
  await call('task.create', { title: 'Idea', triage: true });

  await test.step('the mouse reorders, and a refused drop says why', async () => {
    await drag(card('Three'), card('One'), { x: 0.5, y: 0.2 });
    await expect(titlesIn('Up next')).toHaveText(['Three', 'One', 'Two']);
    await carry(card('One'), column('Working'));
    await expect(hint).toContainText('starts by itself');
    await page.mouse.up();
    await expect(toasts).toContainText('No agent has this task');
  });

  await test.step('a card dropped on an agent starts, and moves on to another lane while it runs', async () => {
    await drag(card('One'), page.locator('[data-agent=researcher]'));
    await expect(card('One', column('Working'))).toContainText('Thinking');
    await expectAccessible(page);
    await show('Agents');
    await drag(card('One'), card('writer: Working'));
    await card('One', card('writer: Working')).click();
    await expect(panel.getByRole('log')).toContainText(
      /Handed over.*writer started a run.*Reading the brief/,
    );
    await expectAccessible(page);
  });

  await test.step('the panel stops, edits and unblocks with a note', async () => {
    await panel.getByRole('button', { name: 'Stop' }).click();
    await expect(card('One', card('writer: Needs you'))).toBeVisible();
    await panel.getByLabel('Comment', { exact: true }).fill('Be brief');
    await panel.getByRole('button', { name: 'Unblock with note' }).click();
    await expect(panel.getByRole('log')).toContainText(/Be brief.*You unblocked it/);
    await panel.getByRole('tab', { name: 'Details' }).click();
    await panel.getByLabel('Title').fill('First');
    await choose(panel.getByLabel('Priority'), 'High');
    await expect(card('First')).toContainText('High');
    await panel.getByRole('tab', { name: 'Details' }).press('Escape');
    await expect(opener('First')).toBeFocused();
  });

  await test.step('the keyboard makes the same moves, and the focus follows the card', async () => {
    await call('board.pause', { paused: true });
    await opener('Two').focus();
    await press('Space', 'ArrowDown', 'ArrowDown');
    await expect(hint).toContainText('Give to researcher');
    await press('Space');
    await expect(card('Two', card('researcher: Up next'))).toBeVisible();
    await expect(opener('Two')).toBeFocused();

    await show('Status');
    await opener('Three').focus();
    await press('Space', 'ArrowDown', 'Enter');
    await expect(titlesIn('Up next')).toHaveText(['Two', 'Three']);
    await press('Space', 'ArrowRight', 'Escape', 'ArrowLeft');
    await expect(opener('Idea')).toBeFocused();
    await press('Space', 'ArrowRight', 'Space');
    await expect(titlesIn('Up next')).toHaveText(['Two', 'Three', 'Idea']);
    await expect(opener('Idea')).toBeFocused();
  });

  await test.step('the graph links and unlinks tasks, and refuses a cycle', async () => {
    const dot = (title: string, end: string) =>
      page.locator('.react-flow__node', { has: page.getByRole('group', { name: title }) }).locator(`.${end}`);
    await show('Graph');
    await drag(dot('Two', 'source'), dot('Three', 'target'));
    await expect(card('Three')).toContainText('Waits for “Two”');
    await expectAccessible(page);
    await drag(dot('Three', 'source'), dot('Two', 'target'));
    await expect(toasts).toContainText('would make a cycle');
    await page.getByRole('button', { name: 'Unlink “Three” from “Two”' }).click();
    await expect(card('Three')).toContainText('No agent has this task');
    await show('Status');
  });

  await test.step('an archived card is hidden until it is asked for', async () => {
    await page.getByRole('button', { name: 'Actions for Idea' }).click();
    await page.getByRole('menuitem', { name: 'Archive' }).click();
    await expect(card('Idea')).toBeHidden();
    await page.getByRole('button', { name: 'Show archived tasks' }).click();
    await expect(titlesIn('Archived')).toHaveText(['Idea']);
  });

  await test.step('a second board of 2,000 cards renders only those in sight, and is searched', async () => {
    await page.getByRole('heading', { level: 1 }).getByRole('button').click();
    await page.getByRole('menuitem', { name: 'New board' }).click();
    await page.getByLabel('Name').fill('Big');
    await press('Enter');
    await expect(page.getByText('No tasks yet')).toBeVisible();
    await page.evaluate(() =>
      Promise.all(
        Array.from({ length: 2000 }, (_, index) =>
          Reflect.get(window, 'troupe').call('host', 'task.create', {
            title: `Job ${index + 1}`,
            board: 'big',
          }),
        ),
      ).then(() => null),
    );
    await expect(column('Up next').getByRole('heading')).toHaveText('Up next 2000');
    await card('Job 2').hover();
    await expect(async () => {
      await page.mouse.wheel(0, 1_000_000);
      await expect(card('Job 2000')).toBeInViewport({ timeout: 500 });
    }).toPass();
    for (const view of ['Graph', 'Agents', 'Status']) {
      await show(view);
      await expect(card('Job 1')).toBeVisible();
      expect(await page.locator('[data-card]').count()).toBeLessThan(60);
    }
    await page.getByLabel('Search tasks').pressSequentially('job 1234 ');
    await expect(card('Job 1234')).toBeVisible();
    await page.getByRole('button', { name: 'All agents' }).click();
    await page.getByRole('menuitem', { name: 'writer' }).click();
    await expect(page.getByText('No task matches')).toBeVisible();
  });
});
