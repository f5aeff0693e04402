import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { serveTelegram } from '#test/host/edges/gateway/support/telegram.ts';
import { root } from '../../build/script.js';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

let telegram: Awaited<ReturnType<typeof serveTelegram>>;
test.beforeEach(async () => void (telegram = await serveTelegram()));
test.afterEach(() => telegram.close());

test('a bot is connected, paired and routed, and the HTTP API switched on, from the Channels page', async ({
  launch,
}) => {
  const { page, call, desktop } = await launch({ team: ['coder'] });
  await call('config.set', { profile: 'default', values: { 'gateway.api.port': 0 } });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const dialog = page.getByRole('dialog');

  await press('Channels');
  await press('Connect a bot');
  await dialog.getByText('Use a server of your own').click();
  await dialog.getByLabel('Server address').fill(telegram.baseUrl);
  await dialog.getByLabel('Bot token').fill('700:a-wrong-token');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('Telegram does not accept the token');
  expect(await call('config.get', { profile: 'default', key: 'platforms.telegram.base_url' })).toBeNull();
  await expectAccessible(page);
  // The first bot speaks the window's language.
  await desktop('app.prefer', { language: 'zh' });
  await dialog.getByText('使用自己的服务器').click();
  await dialog.getByLabel('服务器地址').fill(telegram.baseUrl);
  await dialog.getByLabel('机器人令牌').fill(telegram.secrets.TELEGRAM_BOT_TOKEN!);
  await press('连接');
  await expect(dialog).toBeHidden();
  await desktop('app.prefer', { language: 'en' });
  await expect(page.getByText('Connected as @team_bot')).toBeVisible();
  await press('Test');
  await expect(page.getByText('The token works')).toBeVisible();

  telegram.say('Hello');
  await press('Approve');
  await page.getByRole('switch', { name: 'Send the Inbox here' }).click();
  await expect(page.getByText('Gets all that waits for you')).toBeVisible();
  await expect.poll(() => telegram.sent.at(-1)?.text).toContain('收件箱');
  await press('Add a route');
  await dialog.getByLabel('Chat id').fill('1001');
  await dialog.getByLabel('Agent').click();
  await page.getByRole('option', { name: 'coder' }).click();
  await press('Add');
  await expect(page.getByText('Chat id 1001 → coder')).toBeVisible();
  telegram.say('From my phone');
  await expect.poll(() => telegram.sent.at(-1)?.text).toBe('Hello.');

  await page.getByLabel('Accept requests').click();
  const row = page
    .getByRole('region', { name: 'HTTP API' })
    .getByRole('listitem')
    .filter({ hasText: 'coder' });
  await row.getByRole('button', { name: 'Make a key' }).click();
  const key = await dialog.locator('code').innerText();
  await page.keyboard.press('Escape');
  const address = await row.getByText('/p/coder/v1').innerText();
  expect((await fetch(`${address}/models`, { headers: { authorization: `Bearer ${key}` } })).status).toBe(
    200,
  );
  await expectAccessible(page);

  await page
    .getByRole('navigation')
    .first()
    .getByRole('button', { name: /^coder/ })
    .click();
  await expect(page.getByText('Telegram: From my phone').first()).toBeVisible();
});

test('a gateway that runs beside the app is shown, and stopped from it', async ({ launch }) => {
  const { page, command } = await launch({ team: [] });
  await page.getByRole('button', { name: 'Channels' }).click();
  const gateway = spawn(process.execPath, [join(root, 'build/troupe.js'), 'gateway', 'run'], {
    env: command.env,
    stdio: 'ignore',
  });
  const ended = once(gateway, 'exit');
  try {
    await page.getByRole('button', { name: 'Stop the gateway' }).click();
    await ended;
    await expect(page.getByText('A gateway is running')).toBeHidden();
  } finally {
    gateway.kill();
  }
});
