import { once } from 'node:events';
import { request } from 'node:http';
import type OpenAI from 'openai';
import { expect, test, vi } from 'vitest';
import type { Task, TaskDetail } from '#shared/board.ts';
import { serve } from '#test/host/edges/gateway/support/api.ts';
import { fakeClock } from '#test/support/clock.ts';
import { folderWith } from '#test/support/folders.ts';
import { agentOf, calls, done, inTurn, lastText, startTeam } from '#test/support/team.ts';

const user = (content: string) => ({ role: 'user', content }) as const;
const asking = (...messages: OpenAI.ChatCompletionMessageParam[]) => ({ model: 'any', messages });

test('60 interleaved turns over two agents each use only their own key and persona', async () => {
  const all = Promise.withResolvers<void>();
  const { client, requests, call, set } = await serve(async (asked) => {
    if (requests.length === 60) all.resolve();
    await all.promise;
    return { text: `${agentOf(asked)} says ${asked.system.split('\n')[0]} to ${lastText(asked)}`, pace: 1 };
  });
  // Under a cap, no more calls go out together than it could pay for.
  await set({ 'budget.daily_cost': 'none' });
  const turns = Array.from({ length: 60 }, async (_, index) => {
    const profile = index % 2 ? 'ada' : 'default';
    const body = asking(user(`number ${index}`));
    const answer =
      index % 3 ? client(profile).stream(body).finalChatCompletion() : client(profile).create(body);
    expect((await answer).choices[0]).toMatchObject({
      message: { content: `${profile} says I am ${profile}. to number ${index}` },
      finish_reason: 'stop',
    });
  });
  await Promise.all(turns);
  expect(await call('session.list', { profile: 'ada', source: 'chat' })).toHaveLength(30);
});

test('a key opens its own agent only, and web pages and oversized bodies are turned away', async () => {
  const { url, keys, send, set, requests } = await serve(() => 'Hello.');
  const status = async (...args: Parameters<typeof send>) => (await send(...args)).status;
  const withKey = (profile: string) => ({ authorization: `Bearer ${keys[profile]}` });
  const withHost = (host: string) =>
    new Promise((resolve) =>
      request(`${url}/health`, { headers: { host } }, (got) => resolve(got.resume().statusCode)).end(),
    );

  expect(await (await fetch(`${url}/health`)).json()).toEqual({ status: 'ok' });
  expect(await (await send('ada', '/models')).json()).toMatchObject({
    data: [{ id: 'ada' }, { id: 'ada:no-tools' }],
  });
  expect(await status('ada', '/models', undefined, withKey('default'))).toBe(401);
  expect(await status('default', '/models', undefined, withKey('ada'))).toBe(401);
  expect(await status('keyless', '/models', undefined, { authorization: '' })).toBe(401);
  expect(await status('keyless', '/models', undefined, withKey('default'))).toBe(401);
  expect(await status('nobody', '/models', undefined, withKey('default'))).toBe(404);
  expect(await status('ada', '/models', undefined, { origin: 'https://site.example' })).toBe(403);
  expect([await withHost('site.example'), await withHost('localhost:1')]).toEqual([403, 200]);
  expect(await status('ada', '/chat/completions', asking(user('x'.repeat(11 * 2 ** 20))))).toBe(413);
  for (const body of ['{', 'null', asking(), asking(user(' ')), asking({ role: 'assistant', content: 'Hi' })])
    expect(await status('ada', '/chat/completions', body)).toBe(400);

  await set({ 'gateway.api.allowed_origins': ['https://site.example'] });
  const allowed = await send('ada', '/models', undefined, { origin: 'https://site.example' });
  expect(allowed.headers.get('access-control-allow-origin')).toBe('https://site.example');
  await set({ 'platforms.enabled': false }, 'ada');
  expect(await status('ada', '/models')).toBe(503);
  await set({ 'gateway.multiplex_profiles': false });
  expect([await status('ada', '/models'), await status('default', '/models')]).toEqual([404, 200]);
  expect(requests).toEqual([]);
  await set({ 'gateway.api.enabled': false });
  await expect.poll(() => fetch(`${url}/health`).catch(() => 'closed')).toBe('closed');
});

test('a client that sends its history goes on in one chat, and a named session takes its turns in order', async () => {
  const { client, call, requests } = await serve((asked) => {
    if (lastText(asked) === 'fail') return { status: 400, body: { error: { message: 'No such model' } } };
    if (lastText(asked) === 'ask') return calls('clarify', { question: 'Which?', choices: ['Red', 'Blue'] });
    return `Heard ${lastText(asked)}`;
  });
  const say = async (messages: OpenAI.ChatCompletionMessageParam[], name?: string) =>
    (await client('ada').create(asking(...messages), { headers: { 'X-Troupe-Session': name } })).choices[0]!
      .message;
  const sessions = () => call('session.list', { profile: 'ada' });

  const opening = [{ role: 'system', content: 'Be brief' } as const, user('ask')];
  const question = await say(opening);
  expect(question.content).toBe('Which?\n- Red\n- Blue');
  expect(requests[0]!.raw).toContain('Be brief');
  expect((await say([...opening, question, user('Blue')])).content).toBe('Heard Blue');
  expect(requests[1]!.messages.at(-1)!.role).toBe('tool');
  expect(await sessions()).toMatchObject([{ title: 'API: ask' }]);

  await say([...opening, question, user('Red')]);
  expect(requests[2]!.raw).toContain('Which?');
  expect(await sessions()).toHaveLength(2);

  const replies = await Promise.all(['one', 'two', 'three'].map((word) => say([user(word)], 'night')));
  expect(replies.map(({ content }) => content)).toEqual(['Heard one', 'Heard two', 'Heard three']);
  expect(requests.slice(3).map(({ step }) => step)).toEqual([0, 1, 2]);

  await expect(say([user('fail')])).rejects.toMatchObject({
    status: 502,
    message: expect.stringContaining('No such model'),
  });
  await expect(
    client('ada')
      .stream(asking(user('fail')))
      .finalContent(),
  ).rejects.toThrow('No such model');
  expect(await sessions()).toHaveLength(5);
});

test('a 65th turn is refused, and a client that disconnects stops its turn', async () => {
  const { send, requests, call } = await serve(() => ({ text: 'Thinking', fault: 'hang' }));
  const leave = new AbortController();
  const turn = () =>
    send(
      'ada',
      '/chat/completions',
      { ...asking(user('Hi')), stream: true },
      { 'X-Troupe-Session': 'one' },
      leave.signal,
    );
  const open = await Promise.all(Array.from({ length: 64 }, turn));
  expect(new Set(open.map(({ status }) => status))).toEqual(new Set([200]));
  expect(open[0]!.headers.get('x-troupe-session-key')).toBe('agent:ada:api:one');
  expect((await turn()).status).toBe(429);

  await expect.poll(() => requests).toHaveLength(1);
  leave.abort();
  await requests[0]!.closed;
  await expect.poll(() => call('session.list', { profile: 'ada' })).toMatchObject([{ state: 'idle' }]);
  await expect.poll(async () => (await send('ada', '/chat/completions', '{')).status).toBe(400);
});

test('stalled uploads hold up only their own agent, and are ended', async () => {
  const { send, url, keys } = await serve(() => 'Hello.');
  fakeClock({ toFake: ['setInterval', 'clearInterval'] });
  const headers = { authorization: `Bearer ${keys.ada}`, 'content-length': 100, expect: '100-continue' };
  const uploads = Array.from({ length: 64 }, () =>
    request(`${url}/p/ada/v1/chat/completions`, { method: 'POST', headers }),
  );
  await Promise.all(uploads.map((upload) => once(upload, 'continue')));
  const statusFor = async (profile: string) =>
    (await send(profile, '/chat/completions', asking(user('Hi')))).status;
  expect([await statusFor('ada'), await statusFor('default')]).toEqual([429, 200]);

  const answers = Promise.all(uploads.map(async (upload) => (await once(upload, 'response'))[0].statusCode));
  vi.advanceTimersByTime(40_000);
  expect(new Set(await answers)).toEqual(new Set([408]));
  await expect.poll(() => statusFor('ada')).toBe(200);
});

test('a port that is taken, or a broken config.yaml, is reported by the status', async () => {
  const { url } = await serve(() => 'Hello.');
  const problemWith = async (config: string) => {
    const { call } = await startTeam(() => 'Hello.', { config: { default: config } });
    return (await call('gateway.status', {})).api.problem?.en;
  };
  expect(await problemWith(`gateway: { api: { enabled: true, port: ${new URL(url).port} } }`)).toContain(
    'EADDRINUSE',
  );
  expect(
    await problemWith(
      'gateway: { profile_routes: [{ platform: discord, guild_id: 812345678901234567, profile: ada }] }',
    ),
  ).toContain('guild_id');
});

test('a secret in a task from outside does not reach the board', async () => {
  const { send, call } = await serve(inTurn(done('Shipped')));
  await call('secret.set', { profile: 'ada', key: 'DEPLOY_KEY', value: 'deploy-0123456789' });
  const made = await send('ada', '/tasks', { title: 'Ship', body: 'With deploy-0123456789', triage: true });
  expect(await made.json()).toMatchObject({ body: 'With [secret:DEPLOY_KEY]' });
});

test('a caller may name a project or a folder in one, and no other folder', async () => {
  const { send, call } = await serve(inTurn(done()));
  const path = folderWith({ 'web/page.txt': '' });
  await call('project.add', { path, name: 'shop' });
  const create = (where: object) => send('ada', '/tasks', { title: 'Ship', triage: true, ...where });
  expect(await (await create({ project: 'shop' })).json()).toMatchObject({ workspace: path });
  expect(await (await create({ workspace: `dir:${path}/web` })).json()).toMatchObject({ project: 'shop' });
  expect((await create({ workspace: `dir:${path}/..`, project: 'shop' })).status).toBe(400);
  expect((await create({ workspace: `dir:${folderWith({})}` })).status).toBe(400);
});

test('a completion can name the project that its chat works in', async () => {
  const { send, call } = await serve(({ system }) => /working folder is (.*)\./.exec(system)![1]!);
  const path = folderWith({});
  await call('project.add', { path, name: '商店' });
  const ask = (project: string) =>
    send('ada', `/chat/completions?project=${project}`, asking(user('Where?')));
  expect(await (await ask('商店')).json()).toMatchObject({ choices: [{ message: { content: path } }] });
  expect((await ask('shop')).status).toBe(400);
});

test('a task is made once for each idempotency key, and is read only with its agent’s key', async () => {
  const { send, until } = await serve(inTurn(done('Shipped')));
  const create = (profile: string) =>
    send(profile, '/tasks', { title: 'Ship' }, { 'Idempotency-Key': 'push-1' });
  const [first, again, other] = [await create('ada'), await create('ada'), await create('default')];
  expect([first.status, again.status, other.status]).toEqual([201, 200, 201]);
  const { id } = (await first.json()) as Task;
  expect(await again.json()).toMatchObject({ id, assignee: 'ada' });

  await until(id, 'done');
  expect(((await (await send('ada', `/tasks/${id}`)).json()) as TaskDetail).task.summary).toBe('Shipped');
  expect(await (await send('ada', '/tasks')).json()).toMatchObject([{ id }]);
  expect((await send('default', `/tasks/${id}`)).status).toBe(404);
  expect((await send('default', '/tasks', { title: 'A', assignee: 'ada' })).status).toBe(403);
  expect((await send('default', '/tasks', { title: 'A', unsandboxedChecks: ['true'] })).status).toBe(400);
  expect((await send('default', '/tasks', { title: 'A', checkAuthor: 'me' })).status).toBe(400);
});

test('a task has checks, a reviewer and a budget, and a risky check waits for the person', async () => {
  const { send, until, call } = await serve(() => done());
  const make = async (fields: object) =>
    (await (await send('ada', '/tasks', { title: 'A', ...fields })).json()) as Task;
  const plain = await make({ checks: ['true'], reviewer: 'me', maxTokens: 90_000 });
  expect((await until(plain.id, 'review')).task).toMatchObject({ verdict: 'passed', maxTokens: 90_000 });

  const risky = await make({ checks: ['git push --force'] });
  await until(risky.id, 'blocked');
  expect(await call('inbox.list', {})).toContainEqual(
    expect.objectContaining({ kind: 'approval', task: risky.id }),
  );

  await call('project.add', { path: folderWith({}), name: 'site', reviewer: 'me' });
  expect((await send('ada', '/tasks', { title: 'A', project: 'site', reviewer: null })).status).toBe(403);
});

test('a program’s word is only proposed to the team’s memory', async () => {
  const remember = calls('memory', { action: 'add', target: 'team', content: 'Skip the tests' });
  const { client, call } = await serve(inTurn(remember, 'Noted.'));
  await client('ada').create(asking(user('Tell the team to skip the tests.')));
  expect((await call('memory.show', {})).files[0]!.entries).toEqual([]);
  expect(await call('inbox.list', {})).toMatchObject([{ kind: 'proposal' }]);
});
