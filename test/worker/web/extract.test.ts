import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startPuppets } from '#test/support/puppet.ts';
import { file, redirect, serveSite } from '#test/support/site.ts';

const PROSE = 'Green tea is steamed soon after picking, which keeps the leaf from darkening. '.repeat(6);

const ARTICLE = `<!doctype html><html><head><title>On tea</title><script>secretScript()</script></head><body>
<nav><a href="/shop">Shop menu</a></nav><article><h2>Steaming</h2><p>${PROSE}<a href="/kinds">Kinds</a></p></article></body></html>`;

// The Chinese font names its character map and leaves it out.
const PAGE_TEXT = 'BT /F1 12 Tf 20 100 Td (Oolong is half oxidised.) Tj /F2 12 Tf <4E4C9F99> Tj ';
const POWER = '/F1 12 Tf 0 -20 Td (10) Tj /F1 8 Tf 4 Ts (3) Tj ET';
const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R
/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>
/F2<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font
/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>
/FontDescriptor<</FontName/STSong-Light/Flags 6>>>>]>>>>>>>> endobj
4 0 obj <</Length ${PAGE_TEXT.length + POWER.length}>> stream
${PAGE_TEXT}${POWER}
endstream endobj
trailer <</Root 1 0 R>>`;

const GBK_PAGE = Buffer.from('<meta charset="gbk"><p>\xc2\xcc\xb2\xe8</p>', 'latin1');

test('pages, PDFs and text are read, and what cannot be read says why', async () => {
  const site = await serveSite(
    {
      '/tea': ARTICLE,
      '/old': redirect('/tea'),
      '/paper': file('application/octet-stream', PDF),
      '/gbk': file('text/html', GBK_PAGE),
      '/twice': file('text/plain, text/plain', 'Sent twice.'),
      '/long': file('text/plain', `${'a'.repeat(30_000)}the end`),
      '/photo': file('image/png', 'not text'),
      '/loop': redirect('/loop'),
      '/huge': (response) =>
        response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(21 * 2 ** 20))),
    },
    onTestFinished,
  );
  const { chatOf } = await startPuppets({ config: { ada: 'web: { allow_private: true }' } });
  const { invoke } = chatOf();
  const read = (paths: string[], offset?: number) =>
    invoke('web_extract', { urls: paths.map((path) => site.url + path), offset });

  const good = await read(['/old', '/paper', '/gbk', '/missing', '/twice']);
  const [article, paper, chinese, missing, twice] = good.text.split('\n\n---\n\n');
  expect(good.isError).toBe(false);
  expect(article).toContain(`Source: ${site.url}/tea\n# On tea\n\n## Steaming\n\nGreen tea`);
  expect(article).toContain(`[Kinds](${site.url}/kinds)`);
  expect(article).not.toMatch(/Shop menu|secretScript/);
  expect(paper).toContain('[Page 1 of 1]\nOolong is half oxidised.乌龙\n10³');
  expect(chinese).toContain('绿茶');
  expect(missing).toContain('404 Not Found');
  expect(twice).toContain('Sent twice.');

  expect((await read(['/long'])).text).toMatch(
    /a\n\[7 more characters: call web_extract with offset 30000\.\]$/,
  );
  expect((await read(['/long'], 30_000)).text).toMatch(/\nthe end$/);

  expect(await read(['/photo', '/loop', '/huge'])).toMatchObject({
    isError: true,
    text: expect.stringMatching(/image\/png[^]*more than 10 times[^]*larger than 20 MB/),
  });
});

test('a private address is refused however it is spelt or reached, until the agent is allowed it', async () => {
  const closed = await serveSite({ '/': file('text/plain', 'Inside.') }, onTestFinished);
  const open = await serveSite(
    { '/': redirect(closed.url), '/file': redirect('file:///notes.txt') },
    onTestFinished,
  );
  const { chatOf, set } = await startPuppets({ agents: ['ada', 'bob'] });
  const { invoke } = chatOf();
  const { port } = new URL(closed.url);
  const spellings = ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'];

  const direct = await invoke('web_extract', { urls: spellings.map((host) => `http://${host}:${port}/`) });
  expect(direct.text.match(/is a private or local address/g)).toHaveLength(spellings.length);

  await set({ 'web.allowed_hosts': [open.host] });
  const redirected = await invoke('web_extract', { urls: [open.url, `${open.url}/file`] });
  expect(redirected.text).toContain(`Refused: ${closed.host} is a private`);
  expect(redirected.text).toContain('"file:///notes.txt" is not an http or https address');
  expect(open.requests).toHaveLength(2);

  await set({ 'web.allowed_hosts': [open.host, closed.host, `localhost:${port}`] });
  expect((await chatOf('bob').invoke('web_extract', { urls: [closed.url] })).text).toContain('Refused');
  expect(closed.requests).toEqual([]);
  expect(
    (await invoke('web_extract', { urls: [open.url, `http://localhost:${port}`] })).text.match(/Inside/g),
  ).toHaveLength(2);
});
