import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';

const shell = (command: string) => ({ calls: [{ name: 'terminal', args: { command } }] });

test('a task’s undo takes the ticked files, leaves the person’s, and can be redone', async ({
  launch,
  folder,
}) => {
  const project = join(folder, 'project');
  mkdirSync(project);
  const script: Script = ({ step }) => {
    if (step === 0) return shell('for n in $(seq 100); do echo $n > page-$n.txt; done');
    writeFileSync(join(project, 'diary.txt'), 'Mine');
    return { calls: [{ name: 'kanban_complete', args: { summary: 'Written.' } }] };
  };
  const { page, call } = await launch({ script, team: ['writer'] });
  const { card, opener, panel } = boardOf(page);
  const dialog = page.getByRole('dialog');
  const present = () =>
    ['page-1.txt', 'page-99.txt', 'diary.txt'].filter((it) => existsSync(join(project, it)));
  const task = {
    title: 'Pages',
    assignee: 'writer',
    workspace: `dir:${project}`,
    checks: ['cat page-1.txt'],
  };
  await call('task.create', task);
  await expect(card('Pages')).toContainText('Checked');

  await opener('Pages').click();
  await panel.getByRole('tab', { name: 'Changes' }).click();
  await panel.getByRole('button', { name: 'Undo…' }).click();
  await expect(dialog.getByRole('checkbox', { name: 'diary.txt' })).not.toBeChecked();
  await expectAccessible(page);
  await dialog.getByLabel('Find a file').fill('99');
  await dialog.getByRole('checkbox', { name: 'page-99.txt' }).uncheck();
  await dialog.getByRole('button', { name: 'Undo 99 files' }).click();
  await expect(panel).toContainText('99 undone');
  await expect(card('Pages')).toContainText('Unchecked');
  expect(present()).toEqual(['page-99.txt', 'diary.txt']);

  await panel.getByRole('button', { name: 'Redo' }).click();
  await expect(card('Pages')).toContainText('Checked');
  expect(present()).toHaveLength(3);
});

test('a chat’s turn shows its diff, and is undone and then redone over a later edit', async ({ launch }) => {
  const script: Script = ({ step }) => (step === 0 ? shell('echo Draft > notes.txt') : 'Written.');
  const { page, home } = await launch({ script, team: ['writer'] });
  const notes = join(home, 'profiles/writer/workspace/notes.txt');
  const dialog = page.getByRole('dialog');
  const changes = page.getByRole('group', { name: 'Changes of this turn' });
  await page.getByRole('navigation').getByText('writer').click();
  await page.getByRole('textbox').fill('Write it');
  await page.keyboard.press('Enter');

  await changes.getByRole('button', { name: '1 file changed' }).click();
  await dialog.getByRole('button', { name: 'notes.txt' }).click();
  await expect(
    dialog.locator('[data-line][data-line-type=change-addition]', { hasText: 'Draft' }),
  ).toBeVisible();
  await page.keyboard.press('Escape');

  await changes.getByRole('button', { name: 'Undo…' }).click();
  await dialog.getByRole('button', { name: 'Undo 1 file' }).click();
  await expect(changes).toContainText('1 undone');
  expect(existsSync(notes)).toBe(false);

  writeFileSync(notes, 'Mine');
  await changes.getByRole('button', { name: 'Redo' }).click();
  await expect(dialog).toContainText(/Changed again since.*notes\.txt/);
  await dialog.getByRole('button', { name: 'Replace them too' }).click();
  await expect(changes).not.toContainText('undone');
  expect(readFileSync(notes, 'utf8')).toBe('Draft\n');
});
