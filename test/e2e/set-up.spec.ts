import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { done } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';

test('a card says that it is being set up, and a failed set-up is tried again from the Inbox', async ({
  launch,
  folder,
}) => {
  const path = join(folder, 'shop');
  mkdirSync(path);
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', path, '-c', 'user.name=Me', '-c', 'user.email=me@example.com', ...args]);
  writeFileSync(join(path, '.gitignore'), '.env\n');
  writeFileSync(
    join(path, 'install'),
    'until [ -e go ]; do sleep 0.1; done; rm go\n[ -e .env ] || { echo "error: .env is missing"; exit 1; }\n',
  );
  git('init', '--quiet');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Start');
  const { page, call, model } = await launch({
    team: ['coder'],
    script: () => done(),
  });
  const asked = model.requests.length;
  await call('project.add', { path, setup: 'sh install', checks: [], copy: ['.env'] });
  const { id } = await call('task.create', { title: 'Fix the cart', assignee: 'coder', project: 'shop' });
  const letItEnd = async () =>
    writeFileSync(join((await call('task.show', { id })).task.workspace!, 'go'), '');

  await page.getByRole('navigation').getByText('Board').click();
  await expect(page.getByText('Setting up: sh install')).toBeVisible();
  await letItEnd();
  await page.getByRole('navigation').getByText('Inbox').click();
  await expect(page.getByText('error: .env is missing')).toBeVisible();
  expect(model.requests).toHaveLength(asked);

  writeFileSync(join(path, '.env'), 'A=1\n');
  await letItEnd();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect.poll(async () => (await call('task.show', { id })).task.status).toBe('done');
});
