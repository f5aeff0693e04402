// Each kind of outgoing connection, through a real proxy to a server whose authority only the system trusts.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDaytona } from '#test/backends/support/daytona-server.ts';
import { lacks, newFolder } from '#test/backends/support/engines.ts';
import { startModal } from '#test/backends/support/modal-server.ts';
import { opened, say, specFor } from '#test/backends/support/remote-side.ts';
import { botsOf, homeWithBot, teamWithBot } from '#test/host/edges/gateway/support/bot.ts';
import { serveDiscord } from '#test/host/edges/gateway/support/discord.ts';
import { serveSlack } from '#test/host/edges/gateway/support/slack.ts';
import { serveTelegram } from '#test/host/edges/gateway/support/telegram.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import {
  behindTls,
  makeAuthority,
  PROXY_PASSWORD,
  startProxy,
  startSocksProxy,
} from '#test/support/office.ts';
import { json, redirect, serveSite } from '#test/support/site.ts';
import { done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';
import { startProxy as startBrowserProxy } from '#worker/browser/proxy.ts';
import { download } from '#worker/web/download.ts';

// The office's DNS knows no public name, and one that leads inside.
vi.mock('node:dns/promises', () => ({
  lookup: async (name: string) => {
    if (name === 'inside.office.test' || name === '127.0.0.1') return [{ address: '127.0.0.1', family: 4 }];
    throw new Error('ENOTFOUND');
  },
}));

// Only on Linux does a variable name the system's certificates.
describe.skipIf(process.platform !== 'linux' || lacks('openssl'))('in an office', () => {
  const folder = newFolder();
  let authority: ReturnType<typeof makeAuthority>;
  beforeAll(() => {
    authority = makeAuthority(folder);
    process.env.SSL_CERT_FILE = authority.file;
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const secure = (name: string, url: string) => behindTls(name, url, authority, onTestFinished);
  const stranger = (name: string, url: string) =>
    behindTls(name, url, makeAuthority(temporaryFolder()), onTestFinished);
  const stubEnv = (name: string, value: string) => {
    vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
  };
  async function teamBehind(proxy: string | null, script = inTurn({ text: 'Hello.' }), front = secure) {
    const team = await startTeam(script);
    const set = (values: Record<string, string>) => team.call('config.set', { profile: 'ada', values });
    await set({ 'model.base_url': await front('model', team.model.url) });
    await team.call('network.setProxy', { proxy });
    return { ...team, set };
  }

  test('the model and search follow HTTPS_PROXY, and a local server goes direct', async () => {
    const proxy = await startProxy(onTestFinished);
    stubEnv('HTTPS_PROXY', proxy.host);
    const team = await teamBehind(null);
    const site = await serveSite({ '/search': json({ results: [{ title: 'Sunny' }] }) }, onTestFinished);
    await team.set({ 'web.backend': 'searxng', 'web.searxng_url': await secure('search', site.url) });

    await team.chat('Hi');
    await team.chat('Hi', { profile: 'default' });
    expect(team.requests).toHaveLength(2);
    expect(await team.call('web.testSearch', { profile: 'ada' })).toMatchObject([{ title: 'Sunny' }]);
    expect(proxy.seen).toEqual(['model.office.test', 'search.office.test']);
  });

  test('a SOCKS proxy is given the names, and a plain http model is passed on too', async () => {
    const [socks, proxy] = [await startSocksProxy(onTestFinished), await startProxy(onTestFinished)];
    const team = await teamBehind(socks.url);
    const site = await serveSite({ '/': json('there') }, onTestFinished);
    const { session } = await team.chat('Hi');
    expect(await (await fetch(await secure('site', site.url))).json()).toBe('there');
    expect(socks.seen).toEqual(['model.office.test', 'site.office.test']);

    // In the same worker, which is still there.
    await team.call('network.setProxy', { proxy: proxy.url });
    await team.set({ 'model.base_url': team.model.url.replace('127.0.0.1', 'plain.office.test') });
    await team.chat('Again', { session: session.id });
    expect(team.requests).toHaveLength(2);
    expect(proxy.seen).toEqual(['plain.office.test']);
  });

  test('a password becomes a secret, and an agent’s commands get the proxy', async () => {
    const proxy = await startProxy(onTestFinished, PROXY_PASSWORD);
    const address = `http://me:${encodeURIComponent(PROXY_PASSWORD)}@${proxy.host}`;
    const team = await teamBehind(address, inTurn(shell('echo $https_proxy $NO_PROXY'), done()));
    await team.until(await team.create(), 'done');

    expect(readFileSync(join(team.home, 'config.yaml'), 'utf8')).toContain('me:${PROXY_PASSWORD}@');
    const printed = lastText(team.requests[1]!);
    expect(printed).toContain(`@${proxy.host}/ localhost,127.0.0.1,::1,`);
    expect(printed).not.toContain('w0rd');
    expect(await team.cli.text(['network', 'status'])).toBe(
      `Through ${proxy.url}. Set by the setting network.proxy.\n`,
    );
  });

  test.each([
    [
      'an unknown authority',
      undefined,
      /certificate of model\.office\.test:\d+ is not trusted \(UNABLE_TO_VERIFY/,
    ],
    ['a missing password', PROXY_PASSWORD, /proxy 127\.0\.0\.1:\d+ wants a valid user name and password/],
  ])('%s is named, and is not waited out', async (_, password, cause) => {
    const proxy = await startProxy(onTestFinished, password);
    const team = await teamBehind(proxy.url, undefined, stranger);
    await team.call('config.set', { profile: 'default', values: { 'kanban.failure_limit': 1 } });
    const { task } = await team.until(await team.create(), 'blocked');
    expect(JSON.stringify(task)).toMatch(cause);
    await expect(fetch(await stranger('model', team.model.url))).rejects.toThrow(cause);
    expect(team.requests).toEqual([]);
  });

  test('a proxy that is not running is named', async () => {
    let stop = () => {};
    const { url } = await startSocksProxy((close) => (stop = close));
    stop();
    const team = await teamBehind(url.replace('socks5', 'http'));
    const findings = await team.call('home.check', {});
    const { message } = findings.find(({ area, profile }) => area === 'model' && profile === 'ada')!;
    expect(message).toMatch(/through the proxy 127\.0\.0\.1:\d+ \(ECONNREFUSED\)/);
  });

  test('the web tools check each hop before it goes to the proxy', async () => {
    const proxy = await startProxy(onTestFinished);
    await teamBehind(proxy.url);
    const inside = await serveSite({ '/': 'Private' }, onTestFinished);
    const byName = inside.url.replace('127.0.0.1', 'inside.office.test');
    const routes = { '/': 'Public', '/name': redirect(byName), '/address': redirect(inside.url) };
    const site = await serveSite(routes, onTestFinished);
    const url = await secure('site', site.url);
    const policy = { allow_private: false, allowed_hosts: [] };
    const read = (path: string) => download(url + path, policy, new AbortController().signal);

    expect(String((await read('/')).bytes)).toBe('Public');
    await expect(read('/name')).rejects.toThrow('private or local address');
    await expect(read('/address')).rejects.toThrow('private or local address');

    const guard = await startBrowserProxy(policy, () => {});
    onTestFinished(() => guard.close(true));
    const { fetch, ProxyAgent } = await import('undici');
    const dispatcher = new ProxyAgent(`http://127.0.0.1:${guard.port}`);
    expect(await (await fetch(url, { dispatcher })).text()).toBe('Public');
    expect((await fetch(byName, { dispatcher })).status).toBe(403);

    expect(inside.requests).toEqual([]);
    expect(new Set(proxy.seen)).toEqual(new Set(['site.office.test']));
  });

  test.each([
    ['telegram', serveTelegram],
    ['slack', serveSlack],
    ['discord', serveDiscord],
  ] as const)('a bot on %s connects', async (platform, serve) => {
    const [proxy, service] = [await startProxy(onTestFinished), await serve()];
    service.baseUrl = await secure(platform, service.baseUrl);
    const team = await teamWithBot(platform, service, () => 'Hello.', `network: { proxy: "${proxy.url}" }`);
    expect(await team.ask('Hi')).toMatchObject({ text: 'Hello.' });
  });

  test.each([
    ['telegram', serveTelegram],
    ['slack', serveSlack],
    ['discord', serveDiscord],
  ] as const)('a bot on %s names a bad certificate', async (platform, serve) => {
    const [proxy, service] = [await startProxy(onTestFinished), await serve()];
    service.baseUrl = await stranger(platform, service.baseUrl);
    const home = await homeWithBot(platform, service, () => '', `network: { proxy: "${proxy.url}" }`);
    const team = await home.attach();
    await expect.poll(async () => (await botsOf(team))[0]?.problem?.zh).toContain('的证书不受信任');
  });

  test('Daytona runs a command, whatever the environment says', async () => {
    const proxy = await startProxy(onTestFinished);
    stubEnv('HTTPS_PROXY', (await startProxy(onTestFinished, 'another')).url);
    await teamBehind(proxy.url);
    const daytona = await startDaytona((url) => secure('daytona', url));
    onTestFinished(() => daytona.stop());
    expect(await say(opened(specFor(daytona)), 'echo there')).toContain('there');
  });

  test('Modal is reached', async () => {
    const [proxy, modal] = [await startProxy(onTestFinished), await startModal()];
    onTestFinished(() => modal.stop());
    await teamBehind(proxy.url);
    stubEnv('MODAL_SERVER_URL', modal.serverUrl.replace('127.0.0.1', 'modal.office.test'));
    stubEnv('MODAL_CONFIG_PATH', `${modal.folder}/absent.toml`);
    const credentials = { ...modal.credentials, MODAL_TOKEN_SECRET: 'as-wrong' };
    await expect(opened(specFor({ ...modal, credentials })).prepare(() => {})).rejects.toThrow(
      'UNAUTHENTICATED',
    );
    expect(proxy.seen).toContain('modal.office.test');
  });
});
