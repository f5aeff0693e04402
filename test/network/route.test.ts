// Which proxy is chosen. Nothing here connects.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { baseEnvironment } from '#backends/local/environment.ts';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { bypasses } from '#host/edges/network/bypass.ts';
import { createRouter } from '#host/edges/network/router.ts';
import { type AskSystem, lookAtSystem } from '#host/edges/network/system.ts';
import { proxyFor, setRouter } from '#network/route.ts';
import { commandLine, temporaryFolder } from '#test/support/cli.ts';

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

function route(config: string, ask?: AskSystem, home = temporaryFolder()) {
  writeFileSync(join(home, 'config.yaml'), config);
  onTestFinished(
    setRouter(
      createRouter(
        openProfiles(home, () => {}),
        ask,
      ),
    ),
  );
  return home;
}
const hostOf = async (url: string) => (await proxyFor(new URL(url)))?.host;
const system: AskSystem = async (url) => (url.includes('corp.test') ? 'DIRECT' : 'PROXY system:1');

test('the setting goes before the environment, and that before the system', async () => {
  route('', system);
  expect(await hostOf('https://a.test')).toBe('system:1');
  vi.stubEnv('all_proxy', 'socks5://environment:2');
  expect(await hostOf('https://a.test')).toBe('environment:2');
  route('network: { proxy: "setting:3" }', system);
  expect(await hostOf('https://a.test')).toBe('setting:3');
  expect(baseEnvironment()).not.toHaveProperty('all_proxy');
  route('network: { proxy: none }', system);
  expect(await hostOf('https://a.test')).toBeUndefined();
  expect(Object.keys(baseEnvironment()).join()).not.toMatch(/proxy/i);
});

test('a host with no window goes by what the app last saw, exceptions included', async () => {
  const home = route('', system);
  await hostOf('https://llm.corp.test');
  route('', undefined, home);
  expect([await hostOf('https://llm.corp.test'), await hostOf('https://new.test')]).toEqual([
    undefined,
    'system:1',
  ]);
  expect(baseEnvironment()).toMatchObject({
    HTTPS_PROXY: 'http://system:1/',
    no_proxy: expect.stringContaining('llm.corp.test'),
  });
});

test('under a script that lists what to proxy, commands and programs reach the providers too', async () => {
  const home = route('');
  await lookAtSystem(home, async (url) => (url.includes('anthropic') ? 'PROXY listed:1' : 'DIRECT'));
  expect([await hostOf('https://api.anthropic.com'), await hostOf('https://a.test')]).toEqual([
    'listed:1',
    undefined,
  ]);
  expect(baseEnvironment().HTTPS_PROXY).toBe('http://listed:1/');
});

test('local hosts, NO_PROXY and network.no_proxy go direct', async () => {
  vi.stubEnv('NO_PROXY', 'a.test, b.test');
  route('network: { proxy: "proxy:1", no_proxy: c.test }');
  for (const host of [
    'localhost',
    '127.0.0.1',
    '[::1]',
    '192.168.1.9:11434',
    'gpu',
    'gpu.local',
    'b.test',
    'x.c.test',
  ])
    expect([host, await hostOf(`http://${host}`)]).toEqual([host, undefined]);
  expect(await hostOf('http://d.test')).toBe('proxy:1');
});

test.each([
  ['*', 'https://a.test', true],
  ['.Corp.test', 'https://corp.test', true],
  ['*.corp.test', 'https://a.corp.test', true],
  ['corp.test', 'https://notcorp.test', false],
  ['corp.test:443', 'https://corp.test', true],
  ['corp.test:8443', 'https://corp.test', false],
  ['203.0.113.0/24', 'https://203.0.113.9', true],
  ['203.0.113.0/99', 'https://203.0.113.9', false],
  ['2001:db8::1', 'https://[2001:db8::1]', true],
  ['2001:db8::/32', 'https://[2001:db8::1]', true],
])('the exception %s for %s: %s', (entry, url, expected) => {
  expect(bypasses(entry, new URL(url))).toBe(expected);
});

test('a proxy that cannot be used is refused, and nothing goes direct in its place', async () => {
  vi.stubEnv('HTTPS_PROXY', 'socks4://me:hidden@old:1');
  route('');
  await expect(hostOf('https://a.test')).rejects.toThrow(/^HTTPS_PROXY is not a proxy’s address(?!.*hidden)/);
  const refusal = await commandLine().refusal(['config', 'set', 'network.proxy', 'http://wpad/proxy.pac']);
  expect(refusal).toContain('expected an http://, https:// or socks5:// address');
});
