import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls, done, inTurn } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';

test('unmerged work is merged from the Inbox once the way is clear, and reverted from its panel', async ({
  launch,
  folder,
}) => {
  const shop = join(folder, 'shop');
  const file = join(shop, 'cart.js');
  mkdirSync(shop);
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', shop, '-c', 'user.name=Me', '-c', 'user.email=me@example.com', ...args]);
  git('init', '-qb', 'main');
  git('commit', '-qm', 'Start', '--allow-empty');
  const script = inTurn(calls('write_file', { path: 'cart.js', content: 'cart\n' }), done());
  const { page, call } = await launch({ script, team: ['coder'] });
  const { card, opener, panel } = boardOf(page);
  await call('task.create', { title: 'Add a cart', assignee: 'coder', workspace: `worktree:${shop}` });
  await expect(card('Add a cart')).toContainText('Not merged');

  writeFileSync(file, 'mine');
  await page.getByRole('navigation').getByText('Inbox').click();
  await page.getByRole('group', { name: 'Ready to merge' }).getByRole('button', { name: 'Merge' }).click();
  await expect(page.getByRole('group', { name: 'A merge is waiting' })).toContainText('cart.js');
  await expectAccessible(page);
  rmSync(file);
  await expect(page.getByRole('group', { name: 'A merge is waiting' })).toBeHidden();

  await page.getByRole('navigation').getByText('Board').click();
  await expect(card('Add a cart')).toContainText('Merged into main');
  await opener('Add a cart').click();
  await panel.getByRole('button', { name: 'Revert' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revert' }).click();
  await expect(card('Add a cart')).toContainText('Not merged');
  expect(existsSync(file)).toBe(false);
});
