import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openHoncho } from '#host/capabilities/memory/honcho.ts';
import { startTeam } from '#test/support/team.ts';

interface Posted {
  peer_id: string;
  content: string;
}

/** The routes of Honcho's v3 API that Troupe uses. A peer recalls what the person said in sessions that it observes. */
async function startHoncho() {
  const state = {
    down: false,
    keys: new Set<string | undefined>(),
    messages: [] as (Posted & { session: string })[],
  };
  const peersOf = new Map<string, Record<string, { observe_others: boolean }>>();

  function answer(path: string, body: { id: string; peers: never; messages: Posted[] }): unknown {
    const [kind, id = '', action] = path.split('/').slice(4);
    if (action === 'messages') {
      state.messages.push(...body.messages.map((message) => ({ ...message, session: id })));
      return body.messages;
    }
    if (action === 'context') {
      const seen = state.messages.filter(
        ({ session, peer_id }) => peer_id === 'me' && peersOf.get(session)?.[id]?.observe_others,
      );
      return { peer_id: id, peer_card: null, representation: seen.map(({ content }) => content).join('\n') };
    }
    if (kind === 'sessions') peersOf.set(body.id, body.peers);
    return { id: body.id };
  }

  const server = createServer((request, response) => {
    void text(request).then((body) => {
      state.keys.add(request.headers.authorization);
      const [path = ''] = request.url!.split('?');
      response.writeHead(state.down ? 503 : 200, { 'content-type': 'application/json' });
      response.end(
        JSON.stringify(state.down ? { detail: 'Down for now' } : answer(path, JSON.parse(body || '{}'))),
      );
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(state, { config: `memory: { provider: honcho, honcho: { base_url: "${url}" } }` });
}

test('each agent recalls from Honcho only what was said to it', async () => {
  const honcho = await startHoncho();
  const { chat, call, requests } = await startTeam(() => 'I see.', {
    agents: ['ada', 'bob'],
    config: { ada: honcho.config, bob: honcho.config },
  });
  await call('secret.set', { profile: 'ada', key: 'HONCHO_API_KEY', value: 'honcho-key-of-ada' });
  await chat('I keep bees.');
  expect(honcho.messages).toMatchObject([
    { peer_id: 'me', content: 'I keep bees.' },
    { peer_id: 'ada', content: 'I see.' },
  ]);
  expect([...honcho.keys]).toEqual(['Bearer honcho-key-of-ada']);

  await chat('Any hobbies?');
  expect(requests.at(-1)!.raw).toContain('I keep bees.');
  expect(honcho.messages).toHaveLength(4);
  await chat('Any hobbies?', { profile: 'bob' });
  expect(requests.at(-1)!.raw).not.toContain('bees');
});

test('a renamed agent keeps what Honcho knows, and a new agent of its old name gets none of it', async () => {
  const honcho = await startHoncho();
  const { chat, call } = await startTeam(() => 'I see.', { config: { ada: honcho.config } });
  await chat('I keep bees.');
  await call('profile.rename', { profile: 'ada', name: 'eve' });
  await call('profile.create', { name: 'ada', from: 'eve', copy: 'settings' });
  expect(JSON.stringify(await call('memory.recall', { profile: 'ada' }))).not.toContain('bees');
  expect(JSON.stringify(await call('memory.recall', { profile: 'eve' }))).toContain('bees');
});

test('a chat goes on while Honcho is down, and what it missed is sent with the next turn', async () => {
  const honcho = await startHoncho();
  const { chat, call, home } = await startTeam(() => 'Yes.', { config: { ada: honcho.config } });
  honcho.down = true;
  const { session, reply } = await chat('One.');
  expect(reply).toBe('Yes.');
  expect(readFileSync(join(home, 'logs', 'host.log'), 'utf8')).toContain('Down for now');
  await expect(call('memory.recall', { profile: 'ada' })).rejects.toThrow('Check its address and key');

  honcho.down = false;
  await chat('Two.', { session: session.id });
  expect(honcho.messages.map(({ content }) => content)).toEqual(['One.', 'Yes.', 'Two.', 'Yes.']);
});

const { HONCHO_API_KEY = '' } = process.env;

test.skipIf(!HONCHO_API_KEY)(
  'hosted Honcho takes a message and answers a recall (needs HONCHO_API_KEY)',
  async () => {
    const settings = { memory_char_limit: 1, user_char_limit: 1, honcho: { workspace: 'troupe-test' } };
    const provider = await openHoncho('tester', settings, { HONCHO_API_KEY });
    await provider.record('live', [{ by: 'person', text: 'I keep bees.' }]);
    expect(await provider.recall('hobbies')).toBeTypeOf('string');
  },
);
