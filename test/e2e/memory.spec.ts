import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

const remember = { name: 'memory', args: { action: 'add', target: 'user', content: 'Drinks green tea' } };

test("a person corrects an agent's memory, gives it skills, and is offered a fresh chat", async ({
  launch,
  folder,
}) => {
  const { page, home, call, desktop } = await launch({
    team: ['coder'],
    script: ({ step }) => (step === 0 ? { calls: [remember] } : 'Noted.'),
  });
  const profile = 'coder';
  const { id: session } = await call('chat.send', { profile, text: 'About tea' });
  await call('chat.wait', { profile, session });
  const read = (file: string) => () => readFileSync(join(home, 'profiles', profile, file), 'utf8');
  const dialog = page.getByRole('dialog');
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();

  await desktop('window.main', { route: { screen: 'profile', profile, tab: 'memory' } });
  const aboutYou = page.getByRole('region', { name: 'About you' });
  await expect(aboutYou.getByRole('listitem')).toContainText('Drinks green teaChat: About tea');
  await aboutYou.getByRole('button', { name: 'Add an entry' }).click();
  await dialog.getByLabel('Entry').fill('x'.repeat(2000));
  await press('Save');
  await expect(dialog.getByRole('alert')).toContainText('its limit is 1375');
  await dialog.getByLabel('Entry').fill('Lives in Lyon');
  await page.keyboard.press('Escape');
  await aboutYou.getByRole('button', { name: 'Add an entry' }).click();
  await expect(dialog.getByLabel('Entry')).toHaveValue('Lives in Lyon');
  await page.keyboard.press('Enter');
  await expect(aboutYou.getByRole('listitem')).toHaveCount(2);
  await page.getByText('Recent changes').click();
  await expectAccessible(page);
  await aboutYou.getByRole('button', { name: 'Revert' }).click();
  await expect.poll(read('memories/USER.md')).toBe('Lives in Lyon\n');

  await page.getByRole('tab', { name: 'Skills' }).click();
  mkdirSync(join(folder, 'tidy'));
  writeFileSync(join(folder, 'tidy', 'SKILL.md'), '---\nname: tidy\ndescription: Tidies up.\n---\n');
  await press('Add skills');
  await dialog.getByLabel('Folder or git URL').fill(join(folder, 'tidy'));
  await press('Add');
  await press('Edit tidy');
  await dialog.getByRole('textbox').fill('No front matter');
  await press('Save');
  await expect(dialog.getByRole('alert')).toContainText('must open with front matter');
  await dialog.getByRole('textbox').fill('---\nname: tidy\ndescription: Sorts files.\n---\n');
  await press('Save');
  await expect(page.getByText('Sorts files.', { exact: true })).toBeVisible();
  await page.getByRole('switch', { name: 'Use research' }).click();
  await expect.poll(read('config.yaml')).toMatch(/disabled:\s+- research/);
  await expectAccessible(page);

  await desktop('window.main', { route: { screen: 'chat', profile, session } });
  await expect(page.getByText('Changed since this chat began: memory and skills.')).toBeVisible();
  await press('Start a fresh chat');
  await expect(page.getByText('Noted.')).toBeHidden();
});
