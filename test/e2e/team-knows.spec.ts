import { calls, done, inTurn } from '../support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

test('a person accepts what a task proposes, finds it in the history, asks it why and forgets it', async ({
  launch,
}) => {
  const { page, call } = await launch({
    team: ['writer'],
    script: inTurn(
      calls('memory', { action: 'add', target: 'team', content: 'Reports go out on Fridays' }),
      done('Sent the report.'),
      'May had no figures.',
    ),
  });
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
  await call('task.create', { title: 'Write the report', assignee: 'writer' });
  await press(/^Inbox/);
  await press('Accept');
  await press('Team memory');
  await expect(page.getByRole('region', { name: 'Team memory' })).toContainText('Task: Write the report');

  await page.locator('[data-agent=writer]').click();
  await expect(page.getByRole('region', { name: 'Latest results' })).toContainText('Sent the report.');
  await press('All its work');
  await expect(page.getByText('1 finished')).toBeVisible();
  await expectAccessible(page);

  await press('Write the report');
  const panel = page.getByRole('complementary');
  await panel.getByLabel('Comment', { exact: true }).fill('Why no May?');
  await page.keyboard.press('Enter');
  await expect(panel.getByText('May had no figures.')).toBeVisible();
  await panel.getByText('What it taught (1)').click();
  await press('Forget what this task taught');
  await press('Forget');
  await expect(panel.getByText('What it taught')).toBeHidden();
});

test('a mention is completed, and that agent answers in the chat with what it did', async ({ launch }) => {
  const { page, call } = await launch({
    team: ['writer', 'coder'],
    script: inTurn(
      calls('write_file', { path: 'notes.md', content: 'Looked.' }),
      ({ system }) => `I am the ${/You are "(\w+)"/.exec(system)![1]}.`,
    ),
  });
  await page.locator('[data-agent=writer]').click();
  const field = page.getByRole('textbox', { name: 'Message' });
  await field.pressSequentially('Well, @cod');
  await page.keyboard.press('Enter');
  await page.keyboard.type('who are you?');
  await expect(field).toHaveValue('Well, @coder who are you?');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Coder' })).toContainText('I am the coder.');
  await page.getByRole('button', { name: 'What coder did' }).click();
  await expect(page.getByRole('button', { name: /notes\.md/ })).toBeVisible();
  await expect(page.getByRole('button', { name: /^Undo/ })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Go on' })).toBeHidden();
  await call('task.create', { title: 'An idea', assignee: 'writer', triage: true });
  await expect(page.getByRole('button', { name: 'Its tasks: 1 to come' })).toBeVisible();
  await expectAccessible(page);
});
