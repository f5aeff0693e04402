// The same story on each chat app, through its real SDK.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { botsOf, connected, teamWithBot } from '#test/host/edges/gateway/support/bot.ts';
import { serveDiscord } from '#test/host/edges/gateway/support/discord.ts';
import { serveSlack } from '#test/host/edges/gateway/support/slack.ts';
import { serveTelegram } from '#test/host/edges/gateway/support/telegram.ts';
import { agentOf, calls, lastText } from '#test/support/team.ts';

const RISKY = '**a < b** & <!channel> @everyone [docs](https://site.example/?a=1&b=2)';
const LINES = Array.from({ length: 400 }, (_, line) => `if (a < ${line} && b) run();`);
const STRANGER = { user: 2002 };

const PLATFORMS = [
  {
    platform: 'telegram',
    serve: serveTelegram,
    risky:
      '<b>a &lt; b</b> &amp; &lt;!channel&gt; @everyone <a href="https://site.example/?a=1&amp;b=2">docs</a>',
  },
  {
    platform: 'slack',
    serve: serveSlack,
    risky: '*a &lt; b* &amp; &lt;!channel&gt; @everyone <https://site.example/?a=1&amp;b=2|docs>',
  },
  { platform: 'discord', serve: serveDiscord, risky: RISKY },
] as const;

const script: Script = (request) => {
  const text = lastText(request);
  if (text === 'risky') return RISKY;
  if (text === 'long') return ['```js', ...LINES, '```', 'The end.'].join('\n');
  if (text === 'ask') return calls('clarify', { question: 'Which?', choices: ['Red', 'Blue'] });
  if (text.includes('Attached: ')) return `Here it is.\nMEDIA:${text.split('Attached: ')[1]}`;
  return `${agentOf(request)} heard ${text}`;
};

test.each(PLATFORMS)('a paired owner talks to the team on $platform', async ({ platform, serve, risky }) => {
  const service = await serve();
  const routes = `gateway: { profile_routes: [{ platform: ${platform}, chat_id: 55, profile: ada }] }`;
  const team = await teamWithBot(platform, service, script, routes);
  const { ask, next, requests, call } = team;
  expect(await call('gateway.test', { profile: 'default', platform })).toContain('team_bot');

  // None of these reaches an agent, and only the first is answered.
  await team.codeFor(STRANGER);
  service.say('Let me in', STRANGER);
  service.say('Let me in', { ...STRANGER, group: '55' });
  service.say('Not for the bot', { group: '55', mention: false });
  const deliverAgain = service.say('a < b');
  expect((await next()).text).toMatch(/^default heard a (<|&lt;) b$/);
  deliverAgain();
  expect(await ask('risky')).toMatchObject({ text: risky, previews: false, pings: false });
  expect(requests.map(lastText)).toEqual(['a < b', 'risky']);
  expect(await ask('hi', { group: '55', thread: '7' })).toMatchObject({
    text: 'ada heard hi',
    chat: '55',
    thread: '7',
  });

  service.failures.push(502, 429);
  const parts = [(await ask('long')).text];
  while (!parts.at(-1)!.endsWith('The end.')) parts.push((await next()).text);
  expect(service.tooEarly()).toBe(0);
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.join().match(/\d+(?= &)/g)).toEqual(LINES.map((_, line) => String(line)));
  for (const part of parts) expect(part.match(/```|<\/?pre>/g)).toHaveLength(2);

  const file = { name: 'notes.txt', type: 'text/plain', content: 'Buy milk' };
  expect((await ask('Look', { file })).text).toBe('Here it is.');
  expect(readFileSync(lastText(requests.at(-1)!).split('Attached: ')[1]!, 'utf8')).toBe('Buy milk');
  expect((await next()).file).toMatchObject({ name: 'notes.txt', content: 'Buy milk' });

  await ask('See', { file: { name: 'dot.png', type: 'image/png', content: 'pixels' } });
  expect(requests.at(-1)!.raw).toContain(`data:image/png;base64,${btoa('pixels')}`);
  await next();

  const question = await ask('ask');
  service.press(question, 'Red', STRANGER.user);
  service.press(question, 'Blue');
  expect([(await next()).text, (await next()).text]).toEqual(['✓ Blue', 'default heard Blue']);
  await expect.poll(() => question.buttons).toEqual([]);

  // A message that the platform will never take is reported, and holds up no other.
  service.failures.push(403);
  service.say('lost');
  await expect.poll(async () => (await botsOf(team))[0]!.problem?.en).toContain('refused');

  const comeBack = service.goDown();
  await expect.poll(() => botsOf(team)).toMatchObject([{ state: 'failed' }]);
  service.say('still there?');
  comeBack();
  expect((await next()).text).toBe('default heard still there?');
  await connected(team);

  await call('secret.set', {
    profile: 'default',
    key: Object.keys(service.secrets)[0]!,
    value: '700:a-wrong-token',
  });
  await expect(call('gateway.test', { profile: 'default', platform })).rejects.toThrow(
    'does not accept the token',
  );
  await expect
    .poll(() => botsOf(team))
    .toMatchObject([{ state: 'failed', problem: { en: expect.stringContaining('the token') } }]);
});

test('Slack has guild routes, is told of commands that it lets through, and its sign-in page is no file', async () => {
  const routes = `gateway: { profile_routes: [{ platform: slack, guild_id: 1, profile: ada }, { platform: slack, chat_id: 55, profile: bo }] }`;
  const { ask } = await teamWithBot('slack', await serveSlack(), script, routes);
  expect((await ask('hi', { group: '54' })).text).toBe('ada heard hi');
  expect((await ask('!status', { group: '55' })).text).toContain('bo is ready');
  expect((await ask('!help')).text).toContain('`!status`');
  const file = { name: 'private.png', type: 'image/png', content: 'pixels' };
  expect((await ask('See', { file })).text).toContain('files:read');
});

test('a Slack user’s name is looked up again after a rate limit', async () => {
  const service = await serveSlack();
  const { ask, codeFor, call } = await teamWithBot('slack', service, script);
  service.failedLookUps.push('ratelimited');
  service.say('Not for a stranger', { ...STRANGER, group: '55' });
  await ask('hi');
  await call('gateway.pair', { code: await codeFor(STRANGER) });
  expect(service.failedLookUps).toEqual([]);
  expect((await call('gateway.status', {})).pairings).toContainEqual(
    expect.objectContaining({ name: 'User 2002' }),
  );
});

test('what Discord held during an outage arrives, though the way back is rate-limited', async () => {
  const service = await serveDiscord();
  const team = await teamWithBot('discord', service, script);
  const comeBack = service.goDown();
  await expect.poll(() => botsOf(team)).toMatchObject([{ state: 'failed' }]);
  service.say('still there?');
  service.failedLookUps.push(429);
  comeBack();
  expect((await team.next()).text).toBe('default heard still there?');
  expect(service.failedLookUps).toEqual([]);
});

test('a Discord message outlasts a failed look-up of its channel', async () => {
  const service = await serveDiscord();
  const routes = 'gateway: { profile_routes: [{ platform: discord, chat_id: 55, profile: ada }] }';
  const { ask, next } = await teamWithBot('discord', service, script, routes);
  service.failedLookUps.push(502, 429);
  service.say('hi', { group: '55', thread: '7' });
  expect(await next()).toMatchObject({ text: 'ada heard hi', thread: '7' });

  service.failedLookUps.push(403);
  expect(await ask('hi', { group: '55', thread: '8' })).toMatchObject({
    text: 'default heard hi',
    thread: '8',
  });
});

test('a Telegram group that becomes a supergroup keeps its route, its session and its replies', async () => {
  const service = await serveTelegram();
  const routes = 'gateway: { profile_routes: [{ platform: telegram, chat_id: -5, profile: ada }] }';
  const { ask, next, chat, call } = await teamWithBot(
    'telegram',
    service,
    (it) => `${agentOf(it)} ${it.step}`,
    routes,
  );
  await ask('hi', { group: '-5' });
  service.upgrade('-5', '-1005', 'delivered');
  expect(await ask('hi', { group: '-1005' })).toMatchObject({ text: 'ada 1', chat: '-1005' });

  await ask('hi', { group: '-6' });
  const { session } = (await call('gateway.status', {})).chats.at(-1)!;
  service.upgrade('-6', '-1006', 'missed');
  await chat('From the app', { profile: 'default', session });
  expect(await next()).toMatchObject({ text: 'default 1', chat: '-1006' });
  expect((await ask('hi', { group: '-1006' })).text).toBe('default 2');
});
