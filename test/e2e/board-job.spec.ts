import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { calls, done } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';

const JOB = [
  { title: 'Find the facts', agent: 'researcher' },
  { title: 'Write the post', agent: 'writer' },
  { title: 'Build the page', agent: 'coder' },
];

/** Writes down what it was last told, and hands that in. */
const script: Script = ({ messages, tools }) => {
  if (!tools.includes('kanban_complete')) return 'Hello.';
  const last = messages.at(-1)!;
  return last.role === 'user'
    ? calls('write_file', { path: 'work.md', content: last.text })
    : done('It is in **work.md**.');
};

test('from first run, three agents in three processes finish three chained tasks, and take feedback', async ({
  launch,
}) => {
  const { page, model, call } = await launch({ script, team: null });
  const { card, column, opener, panel, choose, titlesIn } = boardOf(page);
  const dialog = page.getByRole('dialog', { name: 'New task' });
  const written = async (title: string) => {
    const { workspace } = (await call('task.list', {})).find((task) => task.title === title)!;
    return readFileSync(join(workspace!, 'work.md'), 'utf8');
  };

  await test.step('connect a model', async () => {
    await choose(page.getByLabel('Provider'), 'Another OpenAI-compatible server');
    await page.getByLabel('Server address').fill(model.url);
    await page.getByLabel('Model', { exact: true }).fill('scripted');
    await page.getByRole('button', { name: 'Start' }).click();
    await expect(page.getByText('No tasks yet')).toBeVisible();
  });

  await test.step('plan the job while the team is paused', async () => {
    await page.getByRole('button', { name: 'Pause team' }).click();
    for (const [index, { title, agent }] of JOB.entries()) {
      await page.getByRole('button', { name: 'New task' }).click();
      await dialog.getByLabel('Title').fill(title);
      await choose(dialog.getByLabel('Agent', { exact: true }), agent);
      if (index > 0) await choose(dialog.getByRole('button', { name: 'Add a task' }), JOB[index - 1]!.title);
      if (index === 2) {
        await choose(dialog.getByLabel('Reviewer'), 'You');
        await dialog.getByText('More options').click();
        await choose(dialog.getByLabel('Time limit of a run'), '30 min');
        await expectAccessible(page);
      }
      await dialog.getByRole('button', { name: 'Create' }).click();
    }
    await expect(card('Write the post')).toContainText('Waits for “Find the facts”');
    await expect(card('Find the facts')).toContainText('The team is paused');
    await card('Find the facts').getByRole('button', { name: 'Resume' }).click();
  });

  await test.step('send the last one back, then approve it from the inbox', async () => {
    await card('Build the page', column('Needs you')).getByRole('button', { name: 'Review' }).click();
    await expect(panel.getByRole('log')).toContainText('work.md');
    await expectAccessible(page);
    await panel.getByLabel('Comment', { exact: true }).fill('Add a footer');
    await opener('Write the post').click();
    await opener('Build the page').click();
    await panel.getByRole('button', { name: 'Request changes with note' }).click();
    await expect(panel.getByRole('log').getByText('Handed in. Reviewer')).toHaveCount(2);
    expect(await written('Build the page')).toContain('Add a footer');
    await page.getByRole('button', { name: /^Inbox/ }).click();
    await page.getByRole('button', { name: 'Approve' }).click();
    await page.getByRole('button', { name: 'Board' }).click();
    await expect(titlesIn('Done')).toHaveText(JOB.map(({ title }) => title).reverse());
  });

  const tasks = await call('task.list', {});
  const runs = await Promise.all(tasks.map(async ({ id }) => (await call('task.show', { id })).runs[0]!));
  expect(runs.map(({ profile }) => profile)).toEqual(JOB.map(({ agent }) => agent));
  expect(new Set(runs.map(({ pid }) => pid)).size).toBe(3);
  expect(tasks[2]!.maxRuntime).toBe(1800);
  expect(await written('Find the facts')).toContain('Find the facts');
  expect(await written('Write the post')).toContain(join(tasks[0]!.workspace!, 'work.md'));

  await test.step('reopen one with feedback, and look into its folder', async () => {
    await opener('Find the facts').click();
    await panel.getByLabel('Comment', { exact: true }).fill('Name the sources');
    await panel.getByRole('button', { name: 'Reopen with note' }).click();
    await panel.getByRole('tab', { name: 'Runs 2' }).click();
    await expect(panel.getByText('Finished')).toHaveCount(2);
    expect(await written('Find the facts')).toContain('Name the sources');
    await panel.getByRole('button', { name: 'Open a terminal in its folder' }).click();
    await expect.poll(() => call('terminal.list', {})).toMatchObject([{ folder: tasks[0]!.workspace }]);
  });
});
