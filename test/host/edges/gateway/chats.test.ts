// What holds whichever the chat app is.
import { appendFileSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { botsOf, connected, homeWithBot, teamWithBot } from '#test/host/edges/gateway/support/bot.ts';
import { OWNER } from '#test/host/edges/gateway/support/service.ts';
import { serveTelegram } from '#test/host/edges/gateway/support/telegram.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { NO_SANDBOX, plantPerson } from '#test/support/sandbox.ts';
import { agentOf, calls, done, lastText, shell } from '#test/support/team.ts';

test('a thread beats a chat, a route to nobody is refused, and no two agents share a session', async () => {
  const service = await serveTelegram();
  const { ask, call, requests } = await teamWithBot(
    'telegram',
    service,
    (request) => `${agentOf(request)} ${request.step}`,
  );
  const set = (key: string, value: unknown) =>
    call('config.set', { profile: 'default', values: { [`gateway.${key}`]: value } });
  const route = (profile: string, chat_id: string, thread_id = '') => ({
    platform: 'telegram',
    profile,
    chat_id,
    thread_id,
  });
  const answer = async (group: string, thread?: string) => (await ask('Hi', { group, thread })).text;

  expect(await answer('-1')).toBe('default 0');
  await set('profile_routes', [route('ada', '-1'), route('bo', '-1', '7'), route('nobody', '-2')]);
  expect([await answer('-1'), await answer('-1', '7'), await answer('-1', '8')]).toEqual([
    'ada 0',
    'bo 0',
    'ada 0',
  ]);
  expect(await answer('-2')).toContain('"nobody", and there is none');
  expect(requests).toHaveLength(4);
  expect((await call('gateway.status', {})).chats.map(({ key }) => key)).toEqual([
    'agent:main:telegram:-1',
    'agent:ada:telegram@default:-1',
    'agent:bo:telegram@default:-1:7',
    'agent:ada:telegram@default:-1:8',
  ]);
  expect(await call('session.list', { profile: 'bo', source: 'chat' })).toMatchObject([
    { title: 'Telegram: Hi' },
  ]);

  await call('profile.rename', { profile: 'bo', name: 'bob' });
  expect(await answer('-1', '7')).toBe('bo 1');

  await set('multiplex_profiles', false);
  expect(await answer('-1', '7')).toBe('default 0');
  expect(await answer('-1')).toBe('default 1');
});

test('/stop, /status and /new work, and a task reports back after a restart', async () => {
  const service = await serveTelegram();
  const team = await teamWithBot('telegram', service, (request) => {
    const text = lastText(request);
    if (request.tools.includes('kanban_complete'))
      return request.step === 0 ? calls('clarify', { question: 'How many?' }) : done(`Counted ${text}`);
    if (text === 'hang') return { fault: 'hang' };
    if (text === 'fail') return { status: 400, body: { error: { message: 'No such model' } } };
    return text.includes('Counted 3') ? 'Your task counted 3.' : `Step ${request.step}`;
  });
  const { ask, next, requests } = team;
  service.say('hang');
  await expect.poll(() => requests).toHaveLength(1);
  expect((await ask('/status')).text).toContain('default is answering');
  expect((await ask('/stop@team_bot')).text).toBe('Stopped.');
  await requests[0]!.closed;
  expect((await ask('fail')).text).toContain('No such model');
  expect([(await ask('Hi')).text, (await ask('/etc')).text]).toEqual(['Step 0', 'Step 1']);

  await team.call('secret.set', { profile: 'default', key: 'GATE_KEY', value: 'gate-0123456789' });
  const [id = ''] = /t_\w{8}/.exec((await ask('/task Count the sheep behind gate-0123456789')).text) ?? [];
  expect((await team.call('task.show', { id })).task.title).toBe('Count the sheep behind [secret:GATE_KEY]');
  const [item = ''] = /i_\w{8}/.exec((await next()).text) ?? [];
  await ask('!new Hi', { file: { name: 'notes.txt', type: 'text/plain', content: 'Buy milk' } });
  expect((await next()).text).toBe('Step 0');
  expect(readdirSync(join(team.home, 'workspace', 'attachments'))).toHaveLength(1);
  await team.call('board.pause', { paused: true });
  expect((await ask(`/answer ${item} 3`)).text).toBe('✓ Passed on');
  await team.close();

  // This host works the board, and has no bots.
  const runner = await team.attach('kanban-run');
  await runner.call('board.pause', { paused: false });
  await runner.until(id, 'done');
  const session = (await runner.call('session.list', { profile: 'default', source: 'chat' })).find(
    ({ title }) => title.includes('hang'),
  )!.id;
  await expect
    .poll(async () => (await runner.call('chat.wait', { profile: 'default', session })).reply)
    .toContain('counted');
  await runner.close();
  const before = service.sent.length;

  await team.attach();
  expect((await next()).text).toBe('Your task counted 3.');
  expect((await ask('Hi')).text).toBe('Step 1');
  expect(service.sent).toHaveLength(before + 2);
});

test('a schedule’s task is topped up and reviewed from the chat that it reports to', async () => {
  const service = await serveTelegram();
  const team = await teamWithBot('telegram', service, (request) =>
    request.tools.includes('kanban_complete') ? done('Counted 3') : `Heard ${lastText(request)}`,
  );
  const { ask, next, call } = team;
  await ask('Hi');
  const { session } = (await call('gateway.status', {})).chats[0]!;
  const { id } = await call('schedule.create', {
    profile: 'default',
    schedule: '@yearly',
    prompt: 'Count',
    session,
  });
  await call('board.pause', { paused: true });
  const task = (await call('schedule.run', { id })).firings[0]!.task!;
  await call('task.edit', { id: task, reviewer: 'me', maxTokens: 1 });
  await call('board.pause', { paused: false });

  const [command = ''] = /\/answer i_\w{8}/.exec((await next()).text) ?? [];
  expect((await ask(`${command} plenty`)).text).toContain('amount to add');
  expect((await ask(`${command} 500k`)).text).toBe('✓ Passed on');
  service.press(await next(), 'Approve');
  expect([(await next()).text, (await next()).text]).toEqual([
    '✓ Approve',
    expect.stringContaining('Counted 3'),
  ]);
});

test('a risky command waits for the owner’s button, and a stranger’s press does nothing', async () => {
  const service = await serveTelegram();
  const { ask, next } = await teamWithBot('telegram', service, (request) =>
    request.messages.at(-1)!.role === 'user' ? shell(lastText(request)) : `Result: ${lastText(request)}`,
  );
  const folder = join(temporaryFolder(), 'a_b_c');
  mkdirSync(folder);
  const command = `rm -rf ${folder} # <b>\`\`\``;

  const first = await ask(command);
  expect(first.text.replaceAll('\u200B', '')).toContain(`<pre>rm -rf ${folder} # &lt;b&gt;\`\`\`</pre>`);
  service.press(first, 'Approve', 2002);
  service.press(first, 'Deny');
  service.press(first, 'Approve');
  const answers = [await next(), await next(), await next()].map(({ text }) => text).join('\n');
  for (const words of ['✓ Deny', 'no longer waits', 'denied this']) expect(answers).toContain(words);
  expect(existsSync(folder)).toBe(true);

  service.press(await ask(command), 'Approve');
  expect([(await next()).text, (await next()).text]).toEqual([
    '✓ Approve',
    expect.stringContaining('Result'),
  ]);
  expect(existsSync(folder)).toBe(false);
});

test.skipIf(NO_SANDBOX)(
  'a command that would leave the sandbox says so, and a button allows its paths instead',
  async () => {
    const documents = join(plantPerson(), 'Documents');
    const service = await serveTelegram();
    const args = { command: 'touch ~/Documents/new.txt', unsandboxed: true, reason: 'To **save** it.' };
    const { ask, next, call } = await teamWithBot('telegram', service, ({ step }) =>
      step === 0 ? calls('terminal', args) : 'Saved.',
    );
    const asking = await ask('Save it.');
    for (const words of ['Outside the sandbox', `<pre>${args.reason}</pre>`, `Write in ${documents}`])
      expect(asking.text).toContain(words);
    service.press(asking, 'Allow these paths from now on');
    expect([(await next()).text, (await next()).text]).toEqual(['✓ Allow these paths from now on', 'Saved.']);
    expect(await call('config.get', { profile: 'default', key: 'terminal.writable' })).toEqual([documents]);
  },
);

test('send_message reaches paired chats only, and sends no file from elsewhere or with a secret', async () => {
  const service = await serveTelegram();
  const team = await teamWithBot('telegram', service, (request) =>
    request.step === 0 ? calls('send_message', JSON.parse(lastText(request))) : lastText(request),
  );
  const send = async (target: string, message: string, profile = 'default') =>
    (await team.chat(JSON.stringify({ target, message }), { profile })).reply;
  writeFileSync(join(team.home, 'workspace', 'report.txt'), 'All well');
  writeFileSync(join(team.home, 'workspace', 'keys.txt'), service.secrets.TELEGRAM_BOT_TOKEN!);
  writeFileSync(
    join(team.home, 'workspace', 'wide.txt'),
    `\uFEFF${service.secrets.TELEGRAM_BOT_TOKEN}`,
    'utf16le',
  );
  const diary = join(temporaryFolder(), 'diary.txt');
  writeFileSync(diary, 'Dear diary');
  symlinkSync(diary, join(team.home, 'workspace', 'link.txt'));

  expect(await send('telegram:2002', 'Psst')).toContain(`telegram:${OWNER} (User ${OWNER})`);
  expect(await send('telegram', 'Psst', 'ada')).toContain('There is no tool');
  expect(await send('telegram', 'MEDIA:../SOUL.md')).toContain('working folder');
  expect(await send('telegram', 'MEDIA:link.txt')).toContain('working folder');
  expect(await send('telegram', 'MEDIA:keys.txt')).toContain('holds a secret');
  expect(await send('telegram', 'MEDIA:wide.txt')).toContain('holds a secret');
  expect(await send('telegram', 'Backup done\nMEDIA:report.txt')).toContain('On its way');
  expect(await team.next()).toMatchObject({ chat: String(OWNER), text: 'Backup done' });
  expect((await team.next()).file).toEqual({ name: 'report.txt', content: 'All well' });
});

test('pairing codes are few and expire, and an unpaired user is a stranger again', async () => {
  const service = await serveTelegram();
  const { ask, codeFor, call, requests } = await teamWithBot('telegram', service, () => 'Hello.');
  const codes = [];
  for (const user of [1, 2, 3, 4, 5]) codes.push(await codeFor({ user }));
  service.say('Me too', { user: 6 });
  expect(await ask('/help')).toMatchObject({ chat: String(OWNER) });

  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 61 * 60_000);
  onTestFinished(() => later.mockRestore());
  await expect(call('gateway.pair', { code: codes[0]! })).rejects.toThrow('lasts an hour');
  await call('gateway.unpair', { profile: 'default', platform: 'telegram', user: String(OWNER) });
  expect(await codeFor()).toHaveLength(8);
  expect(requests).toEqual([]);
});

test('one token has one holder: not a second agent, a clone, another home or another program', async () => {
  const service = await serveTelegram();
  const team = await teamWithBot('telegram', service, () => 'Hello.');
  const value = service.secrets.TELEGRAM_BOT_TOKEN!;
  const problem = (text: string) => ({ state: 'failed', problem: { en: expect.stringContaining(text) } });

  await expect(team.call('secret.set', { profile: 'ada', key: 'TELEGRAM_BOT_TOKEN', value })).rejects.toThrow(
    'ada cannot have the same TELEGRAM_BOT_TOKEN as default',
  );
  await team.call('profile.create', { name: 'twin', copy: 'all', from: 'default' });
  expect(await team.call('gateway.status', {})).toMatchObject({
    bots: [{ profile: 'default' }],
    pairings: [{ profile: 'default' }],
  });

  const other = await (await homeWithBot('telegram', service, () => 'Wrong.')).attach();
  await expect.poll(() => botsOf(other)).toMatchObject([problem('Another Troupe home')]);
  await other.close();

  service.rival(true);
  await expect.poll(() => botsOf(team)).toMatchObject([problem('Another program')]);
  service.rival(false);
  await connected(team);

  appendFileSync(join(team.folderOf('bo'), '.env'), `TELEGRAM_BOT_TOKEN=${value}\n`);
  await expect.poll(() => botsOf(team)).toMatchObject([problem('as bo'), problem('as default')]);
});
