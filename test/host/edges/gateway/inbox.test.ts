// The whole team's Inbox in one paired chat.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { Platform } from '#shared/gateway.ts';
import { connected, teamWithBot } from '#test/host/edges/gateway/support/bot.ts';
import { serveDiscord } from '#test/host/edges/gateway/support/discord.ts';
import { OWNER, type Service } from '#test/host/edges/gateway/support/service.ts';
import { serveSlack } from '#test/host/edges/gateway/support/slack.ts';
import { serveTelegram } from '#test/host/edges/gateway/support/telegram.ts';
import { make, waitForAll } from '#test/host/work/goals/scripts.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { agentOf, calls, done, inTurn, lastText, shell } from '#test/support/team.ts';

const COLLEAGUE = { user: 2002 };
const PLATFORMS = [
  { platform: 'telegram', serve: serveTelegram },
  { platform: 'slack', serve: serveSlack },
  { platform: 'discord', serve: serveDiscord },
] as const;

const handIn = (summary: string, ...artifacts: string[]) => calls('kanban_complete', { summary, artifacts });
const asksOnce: Script = (request) =>
  request.step === 0
    ? calls('clarify', { question: 'Which?', choices: ['Red'] })
    : done(`Took ${lastText(request)}`);

async function teamOnPhone(platform: Platform, service: Service, script: Script, config?: string) {
  const team = await teamWithBot(platform, service, script, config);
  const sendInboxTo = (user: number) =>
    team.call('gateway.inbox', { to: { profile: 'default', platform, user: String(user) } });
  async function pairColleague() {
    await team.call('gateway.pair', { code: await team.codeFor(COLLEAGUE) });
    await team.next();
  }
  const texts = async (count: number) => {
    const read = [];
    while (read.length < count) read.push((await team.next()).text);
    return read;
  };
  await sendInboxTo(OWNER);
  expect((await team.next()).text).toContain('Inbox now comes here');
  return { ...team, sendInboxTo, pairColleague, texts };
}

test.each(PLATFORMS)(
  'a task made at the desk asks, is approved on $platform, and reports there',
  async ({ platform, serve }) => {
    const service = await serve();
    const old = join(temporaryFolder(), 'old');
    mkdirSync(old);
    const team = await teamOnPhone(platform, service, (request) => {
      const { step } = request;
      if (step === 0)
        return calls('terminal', { command: `rm -rf ${old}`, unsandboxed: true, reason: 'To tidy.' });
      if (step === 1) return calls('clarify', { question: 'What shall the report say?' });
      if (step === 2) return calls('write_file', { path: 'report.txt', content: lastText(request) });
      return handIn('It is tidy.', 'report.txt');
    });
    const { next, ask, requests } = team;
    await team.pairColleague();
    await team.create({ title: 'Tidy the logs' });

    const approval = await next();
    for (const words of ['ada', 'Tidy the logs', `rm -rf ${old}`]) expect(approval.text).toContain(words);
    const [command = ''] = /[/!]answer i_\w{8}/.exec(approval.text) ?? [];
    expect((await ask(`${command} No`, COLLEAGUE)).text).toContain('no longer waits');
    service.press(approval, 'Approve', COLLEAGUE.user);
    expect((await next()).text).toContain('no longer waits');
    expect(existsSync(old)).toBe(true);

    service.press(approval, 'Approve');
    expect((await next()).text).toBe('✓ Approve');
    const question = await next();
    expect(existsSync(old)).toBe(false);
    expect(approval).toMatchObject({ buttons: [], edited: expect.stringContaining('no longer waits here') });

    expect((await ask('All gone', { replyTo: question })).text).toBe('✓ Passed on');
    expect((await next()).text).toMatch(/Done.* · ada\nTidy the logs\n\nIt is tidy\.$/);
    expect(await next()).toMatchObject({
      chat: approval.chat,
      file: { name: 'report.txt', content: 'All gone' },
    });
    expect((await ask('Too late', { replyTo: question })).text).toContain('no longer waits');
    expect(requests.map(agentOf)).toEqual(['ada', 'ada', 'ada', 'ada']);
  },
);

test('a result comes with what its reviewer said', async () => {
  const team = await teamOnPhone('telegram', await serveTelegram(), (request) =>
    done(agentOf(request) === 'ada' ? 'The chart is in.' : 'Fine, but there is no chart.'),
  );
  await team.create({ title: 'Report', reviewer: 'default' });
  expect((await team.next()).text).toMatch(
    /is in\.\n\ndefault approved “Report”: Fine, but there is no chart\.$/,
  );
});

test.each(PLATFORMS)('a rate limit on one $platform chat holds up no other', async ({ platform, serve }) => {
  const service = await serve();
  const { ask, next, call } = await teamWithBot(platform, service, () => 'Hello.');
  service.limitedChats.add('55');
  service.say('!new', { group: '55' });
  await expect
    .poll(async () => (await call('gateway.status', {})).bots[0]!.problem?.en)
    .toContain('limiting');
  expect((await ask('!stop')).text).toBe('Nothing is running.');
  service.limitedChats.clear();
  expect(await next()).toMatchObject({ chat: '55', text: 'This is a new conversation.' });
});

test('an item is closed in every chat that has it, wherever it is answered', async () => {
  const service = await serveTelegram();
  const team = await teamOnPhone('telegram', service, (request) =>
    request.step === 0 ? calls('clarify', { question: 'Which?', choices: ['Red'] }) : 'Fine.',
  );
  service.say('Choose', { group: '-5' });
  const both = [await team.next(), await team.next()];
  expect(new Set(both.map(({ chat }) => chat))).toEqual(new Set(['-5', String(OWNER)]));
  expect(both.find(({ chat }) => chat !== '-5')!.text).toContain('default\nTelegram: Choose\n\nWhich?');
  const [item] = await team.call('inbox.list', {});
  await team.call('inbox.answer', { id: item!.id, text: 'Red' });
  await expect.poll(() => both.map(({ buttons }) => buttons)).toEqual([[], []]);
  expect(await team.next()).toMatchObject({ chat: '-5', text: 'Fine.' });
});

test('what happened with no bot connected comes once, without what was settled meanwhile', async () => {
  const service = await serveTelegram();
  const team = await teamOnPhone('telegram', service, asksOnce);
  service.limitedChats.add(String(OWNER));
  const settled = await team.create({ title: 'Settled' });
  await team.until(settled, 'blocked');
  await team.close();

  const runner = await team.attach('kanban-run');
  await runner.call('inbox.answer', { id: (await runner.call('inbox.list', {}))[0]!.id, text: 'Blue' });
  await runner.until(await runner.create({ title: 'Waiting' }), 'blocked');
  await runner.until(settled, 'done');
  await runner.call('task.complete', { id: await runner.create({ title: 'My own', assignee: null }) });
  await runner.close();
  service.limitedChats.clear();

  const app = await team.attach();
  expect(await team.texts(2)).toEqual([
    expect.stringContaining('Took Blue'),
    expect.stringContaining('Waiting'),
  ]);
  await app.close();
  await connected(await team.attach());
  expect((await team.ask('/stop')).text).toBe('Nothing is running.');
});

test('only the Inbox’s owner sees the team, and the switch takes the items with it', async () => {
  const service = await serveTelegram();
  const team = await teamOnPhone('telegram', service, asksOnce);
  const { ask, next, call } = team;
  await team.pairColleague();
  await team.create({ title: 'Paint <b> *it* [now](x)', assignee: 'default' });
  const first = await next();
  await team.create({ title: 'Later', triage: true });

  const { text } = await ask('/status');
  expect(text).toContain('The team’s open tasks: 2. Waiting for you: 1.');
  expect(text).toContain('• Paint &lt;b&gt; *it* [now](x) (blocked, default)\n• Later (triage, ada)');
  const second = await next();
  for (const other of [COLLEAGUE, { group: '-5' }]) {
    expect((await ask('/status', other)).text).toContain('Its open tasks: 1. Waiting for you: 0.');
    expect((await ask('/goal Win', other)).text).toContain('does not have the team’s Inbox');
  }

  await team.sendInboxTo(COLLEAGUE.user);
  const moved = [await next(), await next(), await next()];
  expect(moved.filter(({ buttons }) => buttons.length > 0)).toMatchObject([{ chat: '2002' }]);
  expect([first.buttons, second.buttons]).toEqual([[], []]);
  expect((await ask('Red', { replyTo: first })).text).toContain('no longer waits');

  await call('gateway.unpair', { profile: 'default', platform: 'telegram', user: '2002' });
  await expect(team.sendInboxTo(COLLEAGUE.user)).rejects.toThrow('no such user');
  await team.codeFor(COLLEAGUE);
  await expect(team.sendInboxTo(COLLEAGUE.user)).rejects.toThrow('not paired yet');
  expect((await call('gateway.status', {})).pairings.map(({ inbox }) => inbox)).toEqual([false, false]);
});

test('a spent budget, a failure and a review are each settled from the chat', async () => {
  const service = await serveTelegram();
  let isBroken = true;
  const team = await teamOnPhone('telegram', service, (request) => {
    if (isBroken) return { status: 401, body: { error: { message: 'Bad key' } } };
    return inTurn(shell('echo Draft > a.txt'), handIn('First try.', 'a.txt'), done('Second try.'))(request);
  });
  const { next, ask } = team;
  const id = await team.create({ reviewer: 'me', maxTokens: 1 });

  service.press(await next(), 'Add 1 tokens');
  await next();
  expect((await ask('500k', { replyTo: await next() })).text).toBe('✓ Passed on');
  const failure = await next();
  expect(failure.text).toContain('refused the API key');
  isBroken = false;
  service.press(failure, 'Try again');
  await next();

  const review = await next();
  expect(review.text).toContain('First try.');
  expect((await next()).file).toEqual({ name: 'a.txt', content: 'Draft\n' });
  await ask('Shorter, please', { replyTo: review });
  service.press(await next(), 'Approve');
  expect((await team.until(id, 'done')).comments).toMatchObject([{ author: 'me', body: 'Shorter, please' }]);
});

test('a goal is given, started and merged from the chat', async () => {
  const service = await serveTelegram();
  const lead = inTurn(make('Write it', { assignee: 'bo' }), waitForAll, done('All is written.'));
  const coder = inTurn(shell('echo new > page.txt'), done('Wrote the page.'));
  const team = await teamOnPhone(
    'telegram',
    service,
    (request) => (agentOf(request) === 'default' ? lead : coder)(request),
    'toolsets: [kanban]',
  );
  const { path } = repositoryWith({ 'page.txt': 'old\n' });
  await team.call('project.add', { path, name: 'shop' });

  expect((await team.ask('/goal shop: A new page')).text).toContain('default is drafting a plan in shop');
  const plan = await team.next();
  expect(plan.text).toContain('A new page\n\n1. Write it (bo)');
  service.press(plan, 'Start');
  expect((await team.texts(3)).slice(1)).toEqual([
    expect.stringContaining('Wrote the page.'),
    expect.stringContaining('All is written.'),
  ]);
  service.press(await team.next(), 'Merge');
  await expect.poll(() => readFileSync(join(path, 'page.txt'), 'utf8')).toBe('new\n');
});

test('a result’s file that holds a secret, or lies outside its workspace, is named and not sent', async () => {
  const service = await serveTelegram();
  const [folder, elsewhere] = [temporaryFolder(), folderWith({ 'diary.txt': 'Dear diary' })];
  writeFileSync(join(folder, 'keys.txt'), service.secrets.TELEGRAM_BOT_TOKEN!);
  mkdirSync(join(folder, 'site'));
  symlinkSync(join(elsewhere, 'diary.txt'), join(folder, 'link.txt'));
  const team = await teamOnPhone('telegram', service, () => handIn('Here.', 'keys.txt', 'link.txt', 'site'));
  await team.call('config.set', { profile: 'ada', values: { 'terminal.sandbox': false } });
  await team.create({ workspace: `dir:${folder}` });
  expect((await team.texts(4)).slice(1)).toEqual([
    'keys.txt was not sent: it holds a secret.',
    expect.stringContaining('no file in the agent’s working folder'),
    expect.stringContaining('site is a folder'),
  ]);
});

test('a schedule that reports to the Inbox’s chat is heard there once, and not at all when it is quiet', async () => {
  const service = await serveTelegram();
  let isQuiet = true;
  const team = await teamOnPhone('telegram', service, (request) => {
    if (!request.tools.includes('kanban_complete')) return 'Hello.';
    if (isQuiet) return calls('kanban_complete', { summary: 'Nothing new.', quiet: true });
    return inTurn(shell('echo News > a.txt'), handIn('One thing is new.', 'a.txt'))(request);
  });
  await team.ask('Hi');
  const { session } = (await team.call('gateway.status', {})).chats[0]!;
  const { id } = await team.call('schedule.create', {
    profile: 'default',
    schedule: '@yearly',
    prompt: 'Look',
    session,
  });
  const fire = async () => (await team.call('schedule.run', { id })).firings[0]!.task!;
  await team.until(await fire(), 'archived');
  isQuiet = false;
  await fire();
  const heard = [await team.next(), await team.next(), await team.next()];
  expect(heard.filter(({ text }) => text.includes('One thing is new.'))).toHaveLength(1);
  expect(heard.flatMap(({ file }) => file ?? [])).toEqual([{ name: 'a.txt', content: 'News\n' }]);
  expect((await team.ask('/stop')).text).toBe('Nothing is running.');
});
