import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

test('a risky command is denied in the chat, always allowed in the Inbox, and revoked in the settings', async ({
  launch,
  folder,
}) => {
  const old = join(folder, 'old-site');
  mkdirSync(old);
  const script: Script = ({ messages }) =>
    messages.at(-1)!.role === 'user'
      ? {
          text: 'The old site has to go.',
          calls: [{ name: 'terminal', args: { command: `cd ${folder} && rm -rf old-site` } }],
        }
      : `Result: ${messages.at(-1)!.text}`;
  const { page, call, desktop } = await launch({ script, team: ['coder'] });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const card = page.getByRole('group', { name: 'Needs your approval' });

  const { id: session } = await call('chat.send', { profile: 'coder', text: 'Tidy up' });
  await desktop('window.main', { route: { screen: 'chat', profile: 'coder', session } });
  await expect(card).toContainText('Deletes a folder');
  await expect(card).toContainText(old);
  await expectAccessible(page);
  await press('Deny…');
  await page.keyboard.type('Back it up first.');
  await page.keyboard.press('Enter');
  await expect(page.getByText(/^Result: [^]*Back it up first\./)).toBeVisible();
  expect(existsSync(old)).toBe(true);

  await call('chat.send', { profile: 'coder', session, text: 'It is backed up' });
  await desktop('window.main', { route: { screen: 'inbox' } });
  await page.getByRole('heading', { name: 'Inbox' }).waitFor();
  await press('Always allow this command');
  await expect.poll(() => existsSync(old)).toBe(false);

  await desktop('window.main', { route: { screen: 'profile', profile: 'coder', tab: 'approvals' } });
  await expect(page.getByText('Approvals catch accidents')).toBeVisible();
  await page.getByLabel('A pattern to refuse').fill('git push *');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Never allowed' })).toContainText('git push *');
  await expectAccessible(page);
  await press('Revoke');
  await page.getByRole('switch', { name: 'Ask before risky actions' }).click();
  await expect
    .poll(() => call('config.get', { profile: 'coder', key: 'approvals' }))
    .toEqual({ mode: 'off', allow: [], deny: ['git push *'] });
});
