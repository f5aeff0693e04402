import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { findMcpTool, nameTools } from '#host/capabilities/mcp/tools.ts';
import type { McpServer } from '#shared/mcp.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { everything } from '#test/support/everything.ts';
import { isAlive } from '#test/support/processes.ts';
import { startPuppets } from '#test/support/puppet.ts';
import { redirect, serveSite } from '#test/support/site.ts';

/** The target, behind a launcher that notes the pid of each start. */
function noted({ command, args, env } = everything) {
  const log = join(temporaryFolder(), 'pids');
  const target = { command: 'sh', args: ['-c', 'echo $$ >> "$0"; exec "$@"', log, command, ...args], env };
  return {
    target,
    pids: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(Number) : []),
  };
}

/** Left alone it would listen on every interface. */
const ON_LOOPBACK = `data:text/javascript,import { Server } from 'node:net'; const { listen } = Server.prototype;
Server.prototype.listen = function (port) { return listen.call(this, port, '127.0.0.1', () => process.send(this.address().port)) }`;

async function serveEverything(port = 0) {
  const child = spawn(everything.command, ['--import', ON_LOOPBACK, ...everything.args, 'streamableHttp'], {
    env: { ...everything.env, PORT: String(port) },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const exited = once(child, 'exit');
  const stop = async () => void (await Promise.all([exited, child.kill('SIGKILL')]));
  onTestFinished(stop);
  return { port: (await once(child, 'message'))[0] as number, stop };
}

test('a stdio server is listed at set-up, started on first use with only its own secrets, and again after it dies', async () => {
  const { target, pids } = noted();
  const { cli, call, offered, chatOf, home, folderOf, close } = await startPuppets({
    agents: ['ada', 'bob'],
  });
  const options = ['--env', 'ELECTRON_RUN_AS_NODE=1', '--env', 'API_TOKEN=abc=1'];
  const added = await cli.json<McpServer>([
    '-p',
    'ada',
    'mcp',
    'add',
    'all',
    ...options,
    '--',
    target.command,
    ...target.args,
  ]);
  expect(added.tools).toContainEqual(expect.objectContaining({ name: 'get-sum', readOnly: true }));
  expect(readFileSync(join(folderOf('ada'), 'config.yaml'), 'utf8')).toContain(
    'API_TOKEN: ${MCP_ALL_API_TOKEN}',
  );

  expect(await offered()).toContain('mcp_all_get_sum');
  expect((await offered('bob')).join()).not.toContain('mcp_');
  expect(pids().map(isAlive)).toEqual([false]);

  const { invoke, invokeAll } = chatOf();
  const [sum, picture, environment, wrong] = await invokeAll(
    ['mcp_all_get_sum', { a: 2, b: 3 }],
    ['mcp_all_get_tiny_image'],
    ['mcp_all_get_env'],
    ['mcp_all_get_sum', { a: 'two' }],
  );
  expect(sum!.text).toContain('is 5');
  expect(picture!.images).toMatchObject([{ mediaType: 'image/png' }]);
  expect(JSON.parse(environment!.text)).toMatchObject({ API_TOKEN: 'abc=1' });
  expect(environment!.text).not.toMatch(/MODEL_KEY|MCP_ALL|VITEST/);
  expect(wrong!.isError).toBe(true);
  expect(pids().map(isAlive)).toEqual([false, true]);

  process.kill(pids()[1]!, 'SIGKILL');
  await expect.poll(() => isAlive(pids()[1]!)).toBe(false);
  expect((await invoke('mcp_all_echo', { message: '你好' })).text).toBe('Echo: 你好');

  const readOnly = (name: string) =>
    findMcpTool(
      openProfiles(home, () => {}),
      'ada',
      name,
    )?.readOnly;
  expect(['mcp_all_echo', 'mcp_all_toggle_simulated_logging', 'terminal'].map(readOnly)).toEqual([
    true,
    false,
    undefined,
  ]);

  await call('mcp.switch', { profile: 'ada', name: 'all', on: false, tools: ['echo'] });
  expect((await invoke('mcp_all_echo', { message: 'again' })).text).toContain('switched off');
  expect(await offered()).not.toContain('mcp_all_echo');

  await close();
  expect(pids().map(isAlive)).toEqual([false, false, false]);
});

test('a server written into the settings by hand joins new sessions only, and a dead one stops nothing', async () => {
  const { call, chatOf, requests, offered } = await startPuppets();
  const before = chatOf();
  await before.invoke('todo');
  const dead = { command: 'sh', args: ['-c', 'echo "No licence found" >&2; exit 3'] };
  const servers = {
    all: { ...everything, timeout: 0.2 },
    dead,
    absent: { command: 'no-such-program' },
    keyless: { command: '${UNSET}' },
  };
  await call('config.set', { profile: 'ada', values: { mcp_servers: servers } });

  expect(await offered()).toContain('mcp_all_echo');
  expect((await before.invoke('mcp_all_echo', { message: 'hi' })).text).toContain('There is no tool');
  expect(requests.at(-1)!.tools).toEqual(requests[0]!.tools);
  expect((await call('mcp.list', { profile: 'ada' })).map(({ problem }) => problem?.en)).toEqual([
    undefined,
    expect.stringContaining('No licence found'),
    expect.stringContaining('the program no-such-program was not found'),
    expect.stringContaining('no such secret'),
  ]);

  const slow = await chatOf().invoke('mcp_all_trigger_long_running_operation', { duration: 600, steps: 1 });
  expect(slow).toMatchObject({ isError: true, text: expect.stringContaining('timed out') });
});

test('a chat that waits for a silent server can be stopped, and the server ends with the host', async () => {
  const { target, pids } = noted({ ...everything, command: 'sleep', args: ['600'] });
  const { call, chatOf, requests, close } = await startPuppets({
    config: { ada: `mcp_servers: ${JSON.stringify({ mute: target })}` },
  });
  const where = await chatOf().begin(['todo']);
  await expect.poll(pids).toHaveLength(1);
  await call('chat.stop', where);
  expect((await call('session.show', where)).session).toMatchObject({ state: 'idle', error: null });
  expect(requests).toEqual([]);
  await close();
  expect(pids().map(isAlive)).toEqual([false]);
});

test('a server over HTTP is called, missed while it is down, and found again when it is back', async () => {
  const first = await serveEverything();
  const { call, chatOf } = await startPuppets();
  await call('mcp.save', {
    profile: 'ada',
    name: 'far',
    target: { url: `http://127.0.0.1:${first.port}/mcp` },
  });
  const { invoke } = chatOf();
  expect((await invoke('mcp_far_echo', { message: 'one' })).text).toBe('Echo: one');

  await first.stop();
  expect(await invoke('mcp_far_echo', { message: 'two' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('The MCP server far failed'),
  });
  expect(await call('mcp.refresh', { profile: 'ada', name: 'far' })).toMatchObject({
    problem: { en: expect.stringContaining('ECONNREFUSED') },
    tools: expect.arrayContaining([expect.objectContaining({ name: 'echo' })]),
  });

  await serveEverything(first.port);
  expect((await invoke('mcp_far_echo', { message: 'three' })).text).toBe('Echo: three');
});

test('headers go to the address that they were set for and no other, and bad input changes nothing', async () => {
  const other = await serveSite({}, onTestFinished);
  const site = await serveSite({ '/mcp': redirect(other.url) }, onTestFinished);
  const { cli, call } = await startPuppets();
  const added = await cli.run([
    '-p',
    'ada',
    'mcp',
    'add',
    'far',
    `${site.url}/mcp`,
    '--header',
    'X-Api-Key: abc',
  ]);
  expect(added).toMatchObject({ status: 1, stderr: expect.stringContaining('302') });
  expect(site.requests[0]!.headers['x-api-key']).toBe('abc');
  expect(other.requests).toEqual([]);

  const save = (name: string, url: string) =>
    call('mcp.save', { profile: 'ada', name, target: { url, headers: { token: 'x' } } });
  await expect(save('far', site.url)).rejects.toThrow('already an MCP server named far');
  await expect(save('two words', site.url)).rejects.toThrow("A server's name is");
  await expect(save('near', 'ftp://site')).rejects.toThrow('begins with http');
  await call('mcp.remove', { profile: 'ada', name: 'far' });
  expect(await call('mcp.list', { profile: 'ada' })).toEqual([]);
  expect(await call('secret.list', { profile: 'ada' })).toEqual(['MCP_FAR_X_API_KEY', 'MODEL_KEY']);
});

test('every tool gets a name of its own that every provider takes', () => {
  const names = ['get-sum', 'get_sum', '求和', '求差', 'x'.repeat(100), `${'x'.repeat(100)}y`];
  const named = [...nameTools(names.map((name) => ({ server: 'a.b', name }))).keys()];
  expect(named).toEqual(names.map(() => expect.stringMatching(/^mcp_\w{1,60}$/)));
});
