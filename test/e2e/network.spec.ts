import { createServer } from 'node:net';
import { startProxy } from '#test/support/office.ts';
import { expect, test } from './support/app.ts';

const closers: (() => void)[] = [];
test.afterEach(() => closers.splice(0).forEach((close) => close()));

test('the app follows the system’s PAC script, past a proxy that is down, until another is set', async ({
  launch,
}) => {
  const [system, own] = [
    await startProxy((it) => closers.push(it)),
    await startProxy((it) => closers.push(it), 'secret-1234'),
  ];
  const down = await new Promise<string>((resolve) => {
    const server = createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address();
      server.close(() => resolve(`127.0.0.1:${port}`));
    });
  });
  const script = `function FindProxyForURL(url, host) {
    return dnsDomainIs(host, '.office.test') ? 'PROXY ${down}; PROXY ${system.host}; DIRECT' : 'DIRECT';
  }`;
  const args = [`--proxy-pac-url=data:application/x-ns-proxy-autoconfig;base64,${btoa(script)}`];
  const { page, call, model } = await launch({ team: ['coder'], args });
  const values = { 'model.base_url': model.url.replace('127.0.0.1', 'model.office.test') };
  await call('config.set', { profile: 'coder', values });
  async function chat() {
    const { id } = await call('chat.send', { profile: 'coder', text: 'Hi' });
    await call('chat.wait', { profile: 'coder', session: id });
  }

  await chat();
  expect(system.seen).toEqual(['model.office.test']);
  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await expect(page.getByText(`The system sends some addresses through ${system.url}.`)).toBeVisible();

  const field = page.getByLabel('Proxy', { exact: true });
  await field.fill('ftp://nowhere');
  await field.press('Enter');
  await expect(page.getByText('is not a proxy’s address')).toBeVisible();
  await field.fill(`me:secret-1234@${own.host}`);
  await field.press('Enter');
  await expect(field).toHaveValue(`http://me:\${PROXY_PASSWORD}@${own.host}`);
  await chat();
  expect(own.seen).toEqual(['model.office.test']);
});
