import type { Script } from '#host/edges/tour/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';

const call = (name: string, args: object) => ({ calls: [{ name, args }], usage: { cost: 0.01 } });

const script: Script = ({ system, messages, step }) => {
  const heard = messages.map(({ text }) => text).join('\n');
  if (system.startsWith('You are a subagent'))
    return heard.startsWith('Read the forums')
      ? { text: 'Reading', fault: 'hang' }
      : 'Three rivals, all dearer.';
  if (system.includes('You are "researcher"') && step === 0)
    return call('delegate_task', { tasks: [{ goal: 'Compare the prices' }, { goal: 'Read the forums' }] });
  if (!system.includes('You are "lead"')) return call('kanban_complete', { summary: 'My part is done.' });

  const made = Array.from(heard.matchAll(/^\{"id":"(\w+)"/gm), ([, id]) => id);
  const plan = [
    call('kanban_create', { title: 'Study the market', assignee: 'researcher' }),
    call('kanban_create', { title: 'Build a demo', assignee: 'coder', parents: made }),
    call('kanban_create', { title: 'Write the post', assignee: 'writer', parents: made.slice(-1) }),
    call('kanban_wait', { task_ids: made }),
  ];
  return (
    plan[step] ??
    call('kanban_complete', { summary: `Ready, from **${heard.match(/Handoff from/g)?.length} handoffs**.` })
  );
};

test('a goal goes from one sentence, through an edited plan and live subagents, to a final result', async ({
  launch,
}) => {
  const { page } = await launch({ script });
  await page.getByRole('navigation').getByRole('button', { name: 'Goals' }).click();
  await expect(page.getByRole('heading', { name: 'No goals yet' })).toBeVisible();
  await page.getByRole('button', { name: 'Give a goal' }).click();
  await page.getByLabel('What do you want done?').fill('Announce the new release');
  await expectAccessible(page);
  await page.getByLabel('What do you want done?').press('Enter');

  await expect(page.getByText('Plan ready')).toBeVisible();
  await page.keyboard.press('Control+1');
  await page
    .getByRole('group', { name: 'A plan to look over' })
    .getByRole('button', { name: 'See the plan' })
    .click();
  const last = page.getByRole('group', { name: 'Write the post', exact: true });
  await last.getByRole('button').first().click();
  await page.getByRole('complementary', { name: 'Task' }).waitFor();
  await expect(last).toBeInViewport({ ratio: 0.99 });
  await page.getByRole('button', { name: 'Close the task' }).click();
  await page.getByRole('button', { name: 'Remove “Build a demo” from the plan' }).click();
  await expect(page.getByText('0 of 2 tasks done')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Start the plan' }).click();

  const { card, drag } = boardOf(page);
  await drag(card('Write the post').filter({ hasText: 'Waits for' }), page.locator('[data-agent=coder]'));
  await expect(card('Write the post')).toContainText('coder');

  await page.getByRole('button', { name: 'Study the market', exact: true }).click();
  const tree = page.getByRole('list', { name: 'Subagents' });
  await expect(tree.getByRole('listitem')).toHaveText([/Done.*Three rivals.*tokens/, /Working/]);
  await expectAccessible(page);
  await tree.getByRole('button', { name: /^Compare the prices/ }).click();
  await expect(page.getByRole('dialog').getByRole('log')).toContainText('Three rivals, all dearer.');
  await page.keyboard.press('Escape');
  await tree.getByRole('button', { name: 'Stop “Read the forums”' }).click();

  await expect(page.getByRole('region', { name: 'Result' })).toContainText('Ready, from 2 handoffs.');
  await page.getByRole('button', { name: 'All goals' }).click();
  await expect(page.getByRole('button', { name: /Announce the new release/ })).toContainText(
    /Done.*2 of 2 tasks done.*\$0\.10/,
  );
  await expectAccessible(page);
  await expect(
    page.getByRole('navigation').getByRole('button', { name: 'Today $0.10 of $10.00' }),
  ).toBeVisible();
});
