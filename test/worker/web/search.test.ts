import { json as readJson } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { SEARCH_SERVICES, type SearchService } from '#shared/web.ts';
import { startPuppets } from '#test/support/puppet.ts';
import { json, redirect, type Route, serveSite } from '#test/support/site.ts';
import { search } from '#worker/web/search.ts';

const QUERY = '绿茶 & "milk"#1';
const HIT = { title: 'Tea & milk', url: 'https://tea.example/', snippet: "It's a matter of taste." };
const RESULTS = {
  results: [
    { title: HIT.title, url: HIT.url, content: HIT.snippet },
    { url: 'https://b.example/', content: null },
  ],
};

const status =
  (code: number, headers = {}): Route =>
  (response) =>
    response.writeHead(code, headers).end();

async function serve(service: SearchService, route: Route) {
  const site = await serveSite({ '/search': route, '/res/v1/web/search': route }, onTestFinished);
  return { ...site, ask: () => search({ service, url: `${site.url}/`, key: 'the-key' }, QUERY, 1) };
}

const paramsOf = (path = '') => Object.fromEntries(new URL(path, 'http://site').searchParams);

test('SearXNG is asked for JSON, and gives no more hits than were wanted', async () => {
  const { ask, requests } = await serve('searxng', json(RESULTS));
  expect(await ask()).toEqual([HIT]);
  expect(paramsOf(requests[0]!.url)).toEqual({ q: QUERY, format: 'json' });
});

test("Brave gets its key in a header, and its snippets' markup is removed", async () => {
  const description = 'It&#x27;s a matter of <strong>taste</strong>.';
  const { ask, requests } = await serve(
    'brave',
    json({ web: { results: [{ title: 'Tea &amp; milk', url: HIT.url, description }] } }),
  );
  expect(await ask()).toEqual([HIT]);
  expect(paramsOf(requests[0]!.url)).toEqual({ q: QUERY, count: '1' });
  expect(requests[0]!.headers['x-subscription-token']).toBe('the-key');
  expect(await (await serve('brave', json({ type: 'search' }))).ask()).toEqual([]);
});

test('Tavily gets a JSON body, and a rate limit is waited out', async () => {
  const bodies: unknown[] = [];
  const { ask, requests } = await serve('tavily', async (response, request) => {
    if (bodies.push(await readJson(request)) === 1) response.writeHead(429, { 'retry-after': '0' }).end();
    else response.end(JSON.stringify(RESULTS));
  });
  expect(await ask()).toEqual([HIT]);
  expect(bodies[1]).toEqual({ query: QUERY, max_results: 1 });
  expect(requests[1]!.headers.authorization).toBe('Bearer the-key');
});

test.each<[SearchService, string, Route]>([
  ['searxng', 'Add json to search.formats', status(403)],
  ['searxng', 'did not answer with search results', '<p>A login page</p>'],
  ['brave', 'The key is wrong', status(422)],
  ['brave', 'Too many searches', status(429, { 'retry-after': '3600' })],
  ['brave', 'It has moved', redirect('/search')],
  ['tavily', "The plan's limit is reached", status(432)],
  ['tavily', 'Cannot reach Tavily: other side closed', (response) => response.destroy()],
])('a failure of %s says "%s" after one request', async (service, message, route) => {
  const { ask, requests } = await serve(service, route);
  await expect(ask()).rejects.toThrow(message);
  expect(requests).toHaveLength(1);
});

test('searching is offered only once it is set up, and the command line says what it needs', async () => {
  const site = await serveSite({ '/search': json(RESULTS) }, onTestFinished);
  const { cli, call, set, offered, chatOf } = await startPuppets({
    config: { ada: `web: { tavily_url: "${site.url}" }` },
  });
  expect((await offered()).filter((name) => /^(web|browser)_/.test(name))).toEqual(['web_extract']);

  await set({ 'web.backend': 'tavily' });
  expect(await cli.text(['-p', 'ada', 'tools'])).toMatch(/^web +partly set up[^]*^web: .*TAVILY_API_KEY/m);

  await call('secret.set', { profile: 'ada', key: 'TAVILY_API_KEY', value: 'the-key' });
  const { invoke } = chatOf();
  expect((await invoke('web_search', { query: 'tea', limit: 1 })).text).toBe(
    `1. ${HIT.title}\n${HIT.url}\n${HIT.snippet}`,
  );
  expect(await cli.text(['-p', 'ada', 'web', 'test'])).toContain(HIT.url);

  await cli.text(['-p', 'ada', 'tools', 'disable', 'web']);
  expect((await invoke('web_search', { query: 'tea' })).text).toContain('switched off');
  await expect(call('toolset.switch', { profile: 'ada', names: ['wbe'], on: true })).rejects.toThrow(
    'no toolset "wbe"',
  );
});

for (const service of ['brave', 'tavily'] as const) {
  const { secret, url, label } = SEARCH_SERVICES[service];
  test.skipIf(!process.env[secret])(`the real ${label} finds something (needs ${secret})`, async () => {
    expect(await search({ service, url, key: process.env[secret]! }, 'green tea', 3)).toHaveLength(3);
  });
}
