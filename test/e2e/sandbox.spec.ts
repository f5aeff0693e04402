import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { NO_SANDBOX } from '#test/backends/support/engines.ts';
import { pathWithBrokenSandbox } from '#test/support/no-sandbox.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

test.skip(NO_SANDBOX || process.platform !== 'linux', 'bubblewrap cannot start here');

test('paths are allowed from an approval, and then show in the agent’s sandbox', async ({
  launch,
  folder,
}) => {
  const documents = join(folder, 'person/Documents');
  mkdirSync(documents, { recursive: true });
  const args = {
    command: 'echo saved > ~/Documents/report.txt',
    unsandboxed: true,
    reason: 'To save <b>it</b>.',
  };
  const script: Script = ({ step }) => (step === 0 ? { calls: [{ name: 'terminal', args }] } : 'Saved.');
  const { page, call, desktop, home } = await launch({
    script,
    team: ['coder'],
    env: { HOME: join(folder, 'person') },
  });

  const { id: session } = await call('chat.send', { profile: 'coder', text: 'Save the report' });
  await desktop('window.main', { route: { screen: 'chat', profile: 'coder', session } });
  const card = page.getByRole('group', { name: 'Needs your approval' });
  await expect(card).toContainText('Outside the sandbox, with all your rights');
  await expect(card).toContainText(args.reason);
  await card.getByRole('button', { name: 'Allow these paths from now on' }).click();
  await expect.poll(() => existsSync(join(documents, 'report.txt'))).toBe(true);

  await desktop('window.main', { route: { screen: 'profile', profile: 'coder', tab: 'backend' } });
  const sandbox = page.getByRole('region', { name: 'Sandbox' });
  await expect(sandbox.getByLabel('More paths that it may write')).toHaveValue(documents);
  await sandbox.getByLabel('Hidden paths that it may read').fill(join(home, '.env'));
  await sandbox.getByLabel('Hidden paths that it may read').blur();
  await expect(sandbox.getByRole('alert')).toContainText('is ignored');
  await sandbox.getByRole('switch', { name: 'Let its commands use the network' }).click();
  await expect(sandbox).toContainText('Its commands have no network');
  await expectAccessible(page);
});

test('a check and an MCP program each have their box', async ({ launch }) => {
  const { page, call, desktop } = await launch({ team: ['coder'] });
  const { id } = await call('task.create', { title: 'Test it', checks: ['npm test', 'make compose'] });
  await desktop('window.main', { route: { screen: 'board', task: id } });
  await page.getByRole('tab', { name: 'Details' }).click();
  await page.getByRole('checkbox', { name: 'make compose' }).click();
  await expect(page.getByRole('checkbox', { name: 'make compose' })).toBeChecked();
  expect((await call('task.receipt', { id })).checks).toMatchObject([
    { unsandboxed: false },
    { unsandboxed: true },
  ]);

  await call('mcp.save', { profile: 'coder', name: 'notes', target: { command: 'no-such-program' } });
  await desktop('window.main', { route: { screen: 'profile', profile: 'coder', tab: 'mcp' } });
  await expect(page.getByText('Runs with all your rights')).toBeVisible();
  await page.getByRole('button', { name: 'Edit notes' }).click();
  await page.getByRole('checkbox', { name: 'Run it in the sandbox' }).click();
  await page.getByRole('button', { name: 'Save and connect' }).click();
  await expect(page.getByRole('dialog')).toContainText('no-such-program: not found');
  await expect(page.getByText('Runs in the sandbox')).toBeAttached();
});

test('a sandbox that cannot start is explained at first run, and marks the chat', async ({
  launch,
  folder,
}) => {
  const env = { PATH: pathWithBrokenSandbox(join(folder, 'bin')) };
  const first = await launch({ team: null, env });
  await expect(first.page.getByRole('alert')).toContainText('No permissions');
  await first.app.close();

  const { page, call, desktop } = await launch({ team: ['coder'], env });
  const { id: session } = await call('chat.send', { profile: 'coder', text: 'Hello' });
  await desktop('window.main', { route: { screen: 'chat', profile: 'coder', session } });
  await expect(page.getByText('Ran without the sandbox')).toBeVisible();
  await page.getByRole('button', { name: 'See why' }).click();
  await expect(page.getByRole('region', { name: 'Sandbox' }).getByRole('alert')).toContainText(
    'No permissions',
  );
});
