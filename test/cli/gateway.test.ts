import { expect, onTestFinished, test } from 'vitest';
import { connect } from '#host/app/link/connect.ts';
import type { GatewayStatus } from '#shared/api/gateway.ts';
import type { Task, TaskDetail } from '#shared/board.ts';
import { botsOf, homeWithBot } from '#test/host/edges/gateway/support/bot.ts';
import { serveDiscord } from '#test/host/edges/gateway/support/discord.ts';
import { serveSlack } from '#test/host/edges/gateway/support/slack.ts';
import { serveTelegram } from '#test/host/edges/gateway/support/telegram.ts';
import { commandLineWithModel } from '#test/support/cli.ts';
import { done } from '#test/support/turns.ts';

test('one gateway works the board until it is told to end', async () => {
  const { troupe } = await commandLineWithModel(() => done());
  const gateway = troupe.start(['gateway', 'run']);
  await expect.poll(() => gateway.output.stdout).toContain('The gateway is running');

  expect(await troupe.json(['gateway', 'status'])).toMatchObject({ running: true, pid: gateway.child.pid });
  expect(await troupe.refusal(['gateway', 'run'])).toContain('already');
  const { id } = await troupe.json<Task>(['kanban', 'create', 'A', '--assignee', 'default']);
  await expect
    .poll(async () => (await troupe.json<TaskDetail>(['kanban', 'show', id])).task.status)
    .toBe('done');

  gateway.child.kill('SIGTERM');
  expect(await gateway.ended).toMatchObject({ status: 0, stderr: '' });
  expect(await troupe.json(['gateway', 'status'])).toMatchObject({ running: false, pid: null });
});

test('a gateway in the background serves the API and every chat app, and one agent’s channels can be switched', async () => {
  const services = {
    telegram: await serveTelegram(),
    slack: await serveSlack(),
    discord: await serveDiscord(),
  };
  const { cli, home, codeFor, ask, next } = await homeWithBot('telegram', services.telegram, () => 'Hello.');
  const client = await connect({ home, role: 'command', workerEntry: '' });
  const values = { 'gateway.api.enabled': true, 'gateway.api.port': 0 };
  await client.call('config.set', { profile: 'default', values });
  for (const platform of ['slack', 'discord'] as const) {
    const { baseUrl, secrets, close } = services[platform];
    onTestFinished(close);
    await client.call('config.set', {
      profile: 'ada',
      values: { [`platforms.${platform}.base_url`]: baseUrl },
    });
    for (const [key, value] of Object.entries(secrets))
      await client.call('secret.set', { profile: 'ada', key, value });
  }
  const states = async () => (await botsOf(client)).map(({ state }) => state);
  expect(await states()).toEqual(['idle', 'idle', 'idle']);
  onTestFinished(async () => {
    const { pid } = await client.call('gateway.status', {});
    if (pid) await cli.run(['gateway', 'stop']);
    await client.close();
  });

  const first = await cli.json<GatewayStatus>(['gateway', 'start']);
  expect((await fetch(`${first.api.url}/health`)).status).toBe(200);
  await expect
    .poll(() => botsOf(client))
    .toMatchObject(Array.from({ length: 3 }, () => ({ state: 'connected', problem: null })));
  expect(await cli.text(['gateway', 'pair', (await codeFor()).toLowerCase()])).toContain('Paired User 1001');
  await next();

  expect(await cli.text(['gateway', 'inbox'])).toContain('troupe -p default gateway inbox telegram:1001');
  expect(await cli.refusal(['gateway', 'inbox', 'slack'])).toContain('No paired chat is called "slack"');
  expect(await cli.json(['gateway', 'inbox', 'telegram'])).toMatchObject({
    inbox: { user: '1001', inbox: true },
  });
  expect((await next()).text).toContain('now comes here');
  expect(await cli.json(['gateway', 'inbox', '--off'])).toEqual({ inbox: null });
  expect((await next()).text).toContain('no longer comes here');

  await cli.text(['-p', 'ada', 'gateway', 'stop']);
  expect(await states()).toEqual(['connected', 'off', 'off']);
  const second = await cli.json<GatewayStatus>(['gateway', 'restart']);
  expect(second.pid).not.toBe(first.pid);
  expect((await ask('Hi')).text).toBe('Hello.');

  expect(await cli.json(['gateway', 'stop'])).toMatchObject({ running: false, api: { url: null } });
  await expect(fetch(`${second.api.url}/health`)).rejects.toThrow('fetch failed');
});
