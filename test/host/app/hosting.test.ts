import { statSync } from 'node:fs';
import { connect as connectSocket } from 'node:net';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { readAddress } from '#host/app/link/address.ts';
import { type ClientSide, type HostSide, createRpc } from '#host/app/link/wire.ts';
import { done, makeHome } from '#test/support/team.ts';

test('a command’s host yields to the app, and takes over again when the app leaves', async () => {
  const home = await makeHome(() => done());
  const command = await home.attach('command');
  const id = await command.create();
  expect((await command.show(id)).task.waiting?.kind).toBe('no_dispatcher');

  const app = await home.attach('app');
  await expect.poll(async () => (await command.call('home.status', {})).host.role).toBe('app');
  await command.until(id, 'done');
  await app.close();
  expect(await command.call('home.status', {})).toMatchObject({
    host: { role: 'command' },
    dispatching: false,
  });
  await expect.poll(() => command.events).toContainEqual({ type: 'reconnected' });
});

test('only this user can reach the socket, a client of another version is refused, and a retry has no second effect', async () => {
  const { home, attach } = await makeHome(() => done());
  const app = await attach();
  expect(statSync(join(home, 'run')).mode % 0o1000).toBe(0o700);

  const socket = connectSocket(await readAddress(home));
  const host = createRpc<HostSide, ClientSide>(socket, { event() {} });
  expect(await host.hello('0.0.0', 'command')).toMatchObject({
    error: { en: expect.stringContaining('this is 0.0.0') },
  });
  await host.hello((await app.call('home.status', {})).version, 'command');
  const request = { id: 'same', method: 'task.create', params: { title: 'Once' } };
  expect(await host.request(request)).toEqual(await host.request(request));
  expect(await app.call('task.list', {})).toHaveLength(1);
  socket.destroy();
});

test('a home from a newer version is refused, and the lock is left free', async () => {
  const { home, cli, attach } = await makeHome(() => done());
  await (await attach('command')).close();
  const board = new Sqlite(join(home, 'kanban.db'));
  board.pragma('user_version = 999');
  board.close();
  await expect(attach()).rejects.toThrow('newer version of Troupe');
  expect(await cli.refusal(['kanban', 'list'])).toContain('Update Troupe');
});
