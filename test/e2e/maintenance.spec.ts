import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { expect, test } from '#test/e2e/support/app.ts';
import { expectAccessible } from '#test/e2e/support/axe.ts';
import { boardOf } from '#test/e2e/support/board.ts';

const script: Script = ({ step, tools }) => {
  if (tools.length === 0) return 'Hello.';
  const call =
    step === 0
      ? { name: 'write_file', args: { path: 'post.md', content: '# Tides' } }
      : { name: 'kanban_complete', args: { summary: 'The post is **written**.' } };
  return { calls: [call] };
};

const damage = (file: string) => writeFileSync(file, 'not a database'.repeat(999));

test('damaged databases are found and restored in the app, and the work goes on', async ({ launch }) => {
  const first = await launch({ script, team: ['writer'] });
  const { home } = first;
  await first.call('task.create', { title: 'Draft the post', assignee: 'writer', reviewer: 'me' });
  await expect.poll(() => first.call('inbox.list', {})).toHaveLength(1);
  await first.page.getByRole('button', { name: 'Settings', exact: true }).click();
  await boardOf(first.page).choose(first.page.getByLabel('Who leads'), 'writer');
  await first.page.getByRole('button', { name: 'Back up now' }).click();
  await expect(first.page.getByText('Backed up.')).toBeVisible();
  await first.app.close();

  damage(join(home, 'kanban.db'));
  const { app, page: refusing, call } = await launch({ team: null });
  let page = refusing;
  async function restore() {
    const reopened = app.waitForEvent('window');
    await page.getByRole('button', { name: 'Restore the latest backup' }).click();
    page = await reopened;
  }

  await test.step('a damaged board keeps the app from starting, until it is restored', async () => {
    await expect(page.getByRole('main')).toContainText('kanban.db is damaged');
    await expectAccessible(page);
    await restore();
    await expect(boardOf(page).card('Draft the post')).toBeVisible();
    expect(await call('board.state', {})).toMatchObject({ paused: true });
    expect(readdirSync(home)).toContainEqual(expect.stringMatching(/^kanban\.db\.damaged-\d+$/));
  });

  await test.step('the check-up finds a damaged history, and offers its backup', async () => {
    // Renaming closes the history, and so leaves no journal that would cover the damage.
    await call('profile.rename', { profile: 'writer', name: 'author' });
    damage(join(home, 'profiles/author/state.db'));
    async function check() {
      await page.getByRole('button', { name: 'Settings', exact: true }).click();
      await page.getByRole('button', { name: 'Check now' }).click();
      return page.getByRole('list', { name: 'Check-up' }).getByRole('listitem');
    }
    await expect((await check()).first()).toContainText('state.db is damaged');
    await expectAccessible(page);
    await restore();
    await check();
    await page.getByText(/\d+ checks passed/).click();
    await expect(page.getByRole('list', { name: 'In order' })).toContainText('state.db is sound');
    await expect(page.getByRole('img', { name: 'Problem' })).toHaveCount(0);
    expect(await call('config.get', { profile: 'default', key: 'kanban.orchestrator_profile' })).toBe(
      'author',
    );
  });

  await test.step('the review that was waiting shows its summary and files, and is approved', async () => {
    await page.getByRole('button', { name: 'Inbox' }).click();
    const review = page.getByRole('group', { name: 'Ready for your review' });
    await expect(review.getByRole('strong')).toHaveText('written');
    await review.getByRole('button', { name: 'post.md' }).click();
    await expect(page.getByRole('dialog').getByRole('heading', { name: 'Tides' })).toBeVisible();
    await page.keyboard.press('Escape');
    await review.getByRole('button', { name: 'Approve' }).click();
    await expect.poll(() => call('task.list', {})).toMatchObject([{ status: 'done' }]);
  });

  await test.step('the files of archived tasks are cleaned up, and no others', async () => {
    const { id, workspace } = (await call('task.list', {}))[0]!;
    await page.getByRole('button', { name: 'Settings', exact: true }).click();
    const cleanUp = page.getByRole('button', { name: 'Clean up' });
    await cleanUp.click();
    await expect(page.getByText('No task is archived.')).toBeVisible();
    // A toast stays for as long as the pointer is on it.
    const hide = page.getByLabel('Hide this message');
    await hide.hover();
    expect(readdirSync(workspace!)).toEqual(['post.md']);

    await call('task.archive', { id });
    await cleanUp.press('Enter');
    await page.getByRole('dialog').waitFor();
    await hide.click();
    await expect(hide).toBeHidden();
    await page.getByRole('dialog').getByRole('button', { name: 'Clean up' }).click();
    await expect(page.getByText('Cleaned up 1 task.')).toBeVisible();
    expect(existsSync(workspace!)).toBe(false);
  });
});
