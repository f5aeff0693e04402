// Against the machine's real Chromium.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { browserSetup } from '#host/capabilities/web/browser.ts';
import type { ToolResult } from '#shared/session.ts';
import { MAY_SKIP } from '#test/backends/support/engines.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { startPuppets } from '#test/support/puppet.ts';
import { redirect, type Route, serveSite } from '#test/support/site.ts';

const FORM = `<title>Order</title><form action="/order">
<label>Name <input name="name"></label><label>Tea <select name="tea"><option>Green<option>Oolong</select></label>
<button>Send</button></form>
<button onclick="this.textContent = confirm('Sure?') ? 'Emptied' : 'Kept'">Empty</button>
<a href="/help" target="_blank">Help</a>`;

const echo: Route = (response, { url }) => response.writeHead(200, { 'content-type': 'text/plain' }).end(url);

const refOf = ({ text }: ToolResult, element: string) =>
  new RegExp(`${element}.*?\\[ref=(\\w+)\\]`).exec(text)![1];

const browsing = (host: string) => `toolsets: [browser]\nweb: { allowed_hosts: ["${host}"] }`;

beforeEach(({ skip }) => {
  const profiles = openProfiles(temporaryFolder(), () => {});
  skip(MAY_SKIP && !browserSetup(profiles, 'default').ok, 'There is no browser on this machine.');
});

test('an agent fills in a form, answers a dialog, follows a new tab and takes a picture', async () => {
  const site = await serveSite(
    { '/': FORM, '/order': echo, '/help': '<h1>All about tea</h1>' },
    onTestFinished,
  );
  const { chatOf } = await startPuppets({ config: { ada: browsing(site.host) } });
  const { invoke } = chatOf();

  const form = await invoke('browser_navigate', { url: site.url });
  expect(form.text).toContain(`Page: Order\nURL: ${site.url}/`);
  const kept = await invoke('browser_click', { ref: refOf(form, 'button "Empty"') });
  expect(kept.text).toMatch(/^A dialog was dismissed: Sure\?[^]*button "Kept"/);
  const emptied = await invoke('browser_click', { ref: refOf(kept, 'button "Kept"'), confirm: true });
  expect(emptied.text).toContain('button "Emptied"');
  expect(await invoke('browser_click', { ref: 'e999' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('no element e999'),
  });

  expect((await invoke('browser_click', { ref: refOf(emptied, 'link "Help"') })).text).toContain(
    'All about tea',
  );
  const back = await invoke('browser_back');
  const chosen = await invoke('browser_type', { ref: refOf(back, 'combobox "Tea"'), text: 'Oolong' });
  await invoke('browser_type', { ref: refOf(chosen, 'textbox "Name"'), text: 'A & 茶' });
  expect((await invoke('browser_press', { key: 'Enter' })).text).toContain('/order?name=A+%26+');
  expect(site.requests.findLast(({ url }) => url!.startsWith('/order'))!.url).toContain('tea=Oolong');

  const { images = [] } = await invoke('browser_screenshot');
  expect(Buffer.from(images[0]!.data, 'base64').toString('hex', 0, 3)).toBe('ffd8ff');
});

test('a private address is out of reach directly, by redirect, and from inside a page', async () => {
  const closed = await serveSite({ '/': 'Inside.' }, onTestFinished);
  const open = await serveSite(
    {
      '/away': redirect(closed.url),
      '/': `<h1>Outside</h1><img src="${closed.url}/a"><iframe src="${closed.url}"></iframe>
        <script>fetch('${closed.url}/b'); fetch('https://${closed.host}/c'); new WebSocket('ws://${closed.host}')</script>`,
    },
    onTestFinished,
  );
  const { chatOf } = await startPuppets({ config: { ada: browsing(open.host) } });
  const visits = [closed.url, `${open.url}/away`, open.url, 'file:///notes.txt'];
  const [direct, redirected, page, local] = await chatOf().invokeAll(
    ...visits.map((url): [string, unknown] => ['browser_navigate', { url }]),
  );

  const refusal = expect.stringContaining(`Refused: ${closed.host} is a private`);
  expect([direct, redirected]).toMatchObject([
    { isError: true, text: refusal },
    { isError: true, text: refusal },
  ]);
  expect(page!.text).toEqual(refusal);
  expect(page!.text).toContain('heading "Outside"');
  expect(local!.text).toContain('is not an http or https address');
  expect(closed.requests).toEqual([]);
});

test("logins made side by side are all kept, for that agent's later browsers and nobody else's", async () => {
  const site = await serveSite(
    {
      '/in': (response, { url }) =>
        response
          .writeHead(200, {
            'content-type': 'text/html',
            'set-cookie': `${url!.split('?')[1]}=yes; HttpOnly`,
          })
          .end(`<script>localStorage.token = 'kept'</script>In`),
      '/me': (response, { headers }) =>
        response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(`Cookies ${headers.cookie} <script>document.write('Token ' + localStorage.token)</script>`),
    },
    onTestFinished,
  );
  const config = { ada: browsing(site.host), bob: browsing(site.host) };
  const { chatOf, call, cli, folderOf } = await startPuppets({ agents: ['ada', 'bob'], config });
  const visit = async (profile: string, path: string) =>
    (await chatOf(profile).invoke('browser_navigate', { url: site.url + path })).text;

  await Promise.all([visit('ada', '/in?mail'), visit('ada', '/in?shop')]);
  const [ada, bob] = await Promise.all([visit('ada', '/me'), visit('bob', '/me')]);
  expect(ada.match(/mail=yes|shop=yes|Token kept/g)?.sort()).toEqual(['Token kept', 'mail=yes', 'shop=yes']);
  expect(bob).toContain('Cookies undefined Token undefined');
  expect(statSync(join(folderOf('ada'), 'browser-logins.json')).mode & 0o777).toBe(0o600);

  expect((await call('web.status', { profile: 'ada' })).sites).toEqual(['127.0.0.1']);
  expect(await cli.json(['-p', 'ada', 'web', 'forget', '127.0.0.1'])).toMatchObject({ sites: [] });
});

test('stopping a chat ends a page that is still loading', async () => {
  const site = await serveSite({ '/': () => {} }, onTestFinished);
  const { chatOf, call } = await startPuppets({ config: { ada: browsing(site.host) } });
  const where = await chatOf().begin(['browser_navigate', { url: site.url }]);
  await expect.poll(() => site.requests).toHaveLength(1);
  await call('chat.stop', where);
  await expect.poll(() => site.requests[0]!.socket.destroyed).toBe(true);
  const { messages } = await call('session.show', where);
  expect(messages.at(-1)).toMatchObject({ calls: [{ result: { text: expect.stringMatching(/^Stopped/) } }] });
});

test('a browser that is not there is not offered', async () => {
  const { offered, call } = await startPuppets({
    config: { ada: 'toolsets: [browser]\nbrowser: { executable: /no/such/chrome }' },
  });
  expect(await offered()).toEqual(['read_attachment']);
  expect(await call('toolset.list', { profile: 'ada' })).toContainEqual(
    expect.objectContaining({
      name: 'browser',
      needs: expect.objectContaining({ en: expect.stringContaining('/no/such/chrome') }),
    }),
  );
});
