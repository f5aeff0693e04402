import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { forkWorker } from '#host/base/workers/process.ts';
import { temporaryFolder, WORKER } from '#test/support/cli.ts';
import { startTeam } from '#test/support/team.ts';
import { prepareModel } from '#worker/models/index.ts';

test('getting ready for a message stores nothing, and the message is then answered', async () => {
  const team = await startTeam(() => 'Hello.');
  await team.call('chat.prepare', { profile: 'ada' });
  expect(await team.call('session.list', { profile: 'ada' })).toEqual([]);
  expect((await team.chat('Hi')).reply).toBe('Hello.');
  expect(team.requests).toHaveLength(1);
});

test('getting an SDK ready connects to nobody', async () => {
  const said: string[] = [];
  const server = createServer((socket) =>
    socket.once('data', (data) => (said.push(`${data}`), socket.destroy())),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const baseUrl = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  for (const apiMode of ['chat_completions', 'responses', 'anthropic_messages'] as const)
    await prepareModel({ apiMode, baseUrl });
  await fetch(`${baseUrl}/last`).catch(() => {});
  expect(said).toEqual([expect.stringContaining('GET /last')]);
});

test('a spare learns which SDK to load and whether it needs certificates, and nothing else of the address', async () => {
  const expected = { apiMode: 'anthropic_messages', baseUrl: 'https://me:key@localhost/account' } as const;
  const { child, exited } = forkWorker(WORKER, temporaryFolder(), expected);
  child.disconnect();
  await exited;
  expect(child.spawnargs.slice(-3)).toEqual([WORKER, 'anthropic_messages', 'https']);
  expect(child.exitCode).toBe(0);
});
