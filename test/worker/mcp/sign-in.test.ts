import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fetchForSignIn } from '#host/capabilities/mcp/grants.ts';
import { serveMcp, toolNamed } from '#test/support/mcp-site.ts';
import { startPuppets } from '#test/support/puppet.ts';

const server = { profile: 'ada', name: 'site' };

async function signedIn() {
  const site = await serveMcp(
    {
      tools: [toolNamed('who')],
      signIn: true,
      call: () => ({ content: [{ type: 'text', text: `You are ${site.grant.access}` }] }),
    },
    onTestFinished,
  );
  const team = await startPuppets();
  const added = await team.cli.run(['-p', 'ada', 'mcp', 'add', 'site', site.url]);
  expect(added).toMatchObject({ status: 1, stderr: expect.stringContaining('troupe -p ada mcp login site') });
  async function signIn() {
    await fetch((await team.call('mcp.signIn', server)).url);
    return team.call('mcp.awaitSignIn', server);
  }
  expect(await signIn()).toMatchObject({ signIn: 'done', problem: null, tools: [{ name: 'who' }] });
  return { ...team, site, signIn };
}

test('calls at the same time renew a token once, no model sees it, and an outage signs nobody out', async () => {
  const { site, chatOf, folderOf } = await signedIn();
  site.grant.access = '';
  const results = await Promise.all([1, 2, 3].map(() => chatOf().invoke('mcp_site_who')));
  expect(results.map(({ isError }) => isError)).toEqual([undefined, undefined, undefined]);
  expect(site.grant.renewals).toBe(1);
  expect(results[0].text).not.toContain(site.grant.access);
  expect(readFileSync(join(folderOf('ada'), 'mcp-sign-ins.json'), 'utf8')).not.toContain(site.grant.refresh);

  Object.assign(site.grant, { access: '', isDown: true });
  expect((await chatOf().invoke('mcp_site_who')).text).toContain('could not be renewed just now');
  site.grant.isDown = false;
  expect((await chatOf().invoke('mcp_site_who')).text).toContain('You are');
});

test('a call whose sign-in was revoked waits in the Inbox, and is made once the person has signed in', async () => {
  const { site, chatOf, call, signIn } = await signedIn();
  Object.assign(site.grant, { access: '', refresh: '' });
  const where = await chatOf().begin(['mcp_site_who']);
  await call('chat.wait', where);
  expect(await call('inbox.list', {})).toMatchObject([{ kind: 'question', detail: { signIn: 'site' } }]);

  const { url } = await call('mcp.signIn', server);
  const back = new URL(url).searchParams.get('redirect_uri');
  expect((await fetch(`${back}?code=c&state=guessed`)).status).toBe(404);
  await fetch(`${back}?error=access_denied&state=${new URL(url).searchParams.get('state')}`);
  await expect(call('mcp.awaitSignIn', server)).rejects.toThrow('The sign-in to site failed: access_denied');

  await signIn();
  await call('chat.wait', where);
  expect(await call('inbox.list', {})).toEqual([]);
  expect(site.calls).toHaveLength(1);
  expect((await call('session.show', where)).messages.at(-1).text).toBe('Done.');
});

test('a sign-in stays with its agent and its address, and goes with the server', async () => {
  const { site, call, cli } = await signedIn();
  await cli.json(['profile', 'create', 'twin', '--clone', '--clone-from', 'ada']);
  expect(await call('secret.list', { profile: 'twin' })).toEqual(['MODEL_KEY']);

  const moveTo = (url: string) => call('mcp.save', { ...server, target: { url }, replace: true });
  expect((await moveTo(`${site.url}/other`)).signIn).toBe('needed');
  expect((await moveTo(site.url)).signIn).toBe('done');
  await call('mcp.remove', server);
  expect(await call('secret.list', { profile: 'ada' })).toEqual(['MODEL_KEY']);
});

test('a server on the internet cannot send the sign-in to the person’s own network', async () => {
  const { url } = await serveMcp({ tools: [] }, onTestFinished);
  expect(() => fetchForSignIn('https://mcp.example')(url)).toThrow('not a public https address');
});
