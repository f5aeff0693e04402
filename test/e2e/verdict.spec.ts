import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { done, inTurn, shell } from '#test/support/turns.ts';
import { expect, type LaunchOptions, test, type Troupe } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';
import { gitIn } from './support/git.ts';

const SUMMARY = Array.from({ length: 60 }, (_, at) => `Paragraph ${at + 1} of the summary.`).join('\n\n');

/** The Inbox of a small window, with a task in review that has deleted a file. */
async function inReview(launch: (options: LaunchOptions) => Promise<Troupe>, folder: string) {
  const shop = join(folder, 'shop');
  const git = gitIn(shop);
  writeFileSync(join(shop, 'prices.csv'), 'tea,2\n');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Prices');
  const troupe = await launch({ script: inTurn(shell('rm prices.csv'), done(SUMMARY)), team: ['coder'] });
  const { app, page, call } = troupe;
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setSize(900, 600));
  const task = { assignee: 'coder', reviewer: 'me', workspace: `worktree:${shop}`, checks: ['true'] };
  const { id } = await call('task.create', { title: 'Tidy up', ...task });
  await page.getByRole('navigation').getByText('Inbox').click();
  const comments = async () => (await call('task.show', { id })).comments.map(({ body }) => body);
  return { page, card: page.getByRole('group', { name: 'Ready for your review' }), comments };
}

const inSight = (page: Page, name: string) =>
  expect(page.getByRole('button', { name, exact: true })).toBeInViewport({ ratio: 1 });

test('the card names deletions and the verdict, and its approval carries the note', async ({
  launch,
  folder,
}) => {
  const { page, card, comments } = await inReview(launch, folder);
  await expect(card).toContainText('Deleted prices.csv');
  await expect(card).toContainText('Checked');
  await inSight(page, 'Approve');
  await expectAccessible(page);
  await card.getByLabel('What should change?').fill('Thank you');
  await card.getByRole('button', { name: 'Approve with note' }).click();
  await expect.poll(comments).toEqual(['Thank you']);
  await inSight(page, 'Merge');
});

test('a note follows into the panel, where a long summary hides no decision', async ({ launch, folder }) => {
  const { page, card, comments } = await inReview(launch, folder);
  await card.getByLabel('What should change?').fill('Thank you');
  await page.getByRole('button', { name: 'Tidy up' }).click();
  const field = boardOf(page).panel.getByLabel('Comment', { exact: true });
  await expect(field).toHaveValue('Thank you');
  await inSight(page, 'Approve with note');
  await page.getByRole('button', { name: 'Approve with note' }).click();
  await inSight(page, 'Merge');
  await expect(field).toBeEmpty();
  expect(await comments()).toEqual(['Thank you']);
});
