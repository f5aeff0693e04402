import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import type { ImportReport } from '#shared/api/import-export.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { openHome } from '#test/support/open-home.ts';
import { done, startTeam } from '#test/support/team.ts';
import { database, fingerprint, hermesHome, said, task, WHEN } from './hermes-home.ts';

const leftOut = (report: ImportReport) => report.leftOut.flatMap(({ names }) => names);

async function imported(files?: Record<string, string>) {
  const folder = hermesHome(files);
  const { home, call } = await openHome();
  return { folder, home, call, report: await call('hermes.import', { folder }) };
}

test('the preview is what the import adds, the source is untouched, and a second import adds nothing', async () => {
  const folder = hermesHome();
  const before = fingerprint(folder);
  const { call } = await openHome();
  const preview = await call('hermes.preview', { folder });
  expect(await call('profile.list', {})).toMatchObject([{ name: 'default', model: null }]);
  expect(await call('hermes.import', { folder })).toEqual({ ...preview, dailyCap: expect.any(Array) });
  expect(preview).toMatchObject({
    agents: [
      { name: 'default', counts: { keys: 1, memories: 3, conversations: 2, schedules: 2 } },
      { name: 'scout', counts: { keys: 1, skills: 1 } },
    ],
    boards: [{ counts: { tasks: 4, links: 2, comments: 1, runs: 2 } }, { slug: 'garden', name: '花园' }],
    paused: 2,
  });
  expect(leftOut(preview).sort()).toEqual([
    '../escape (A task that is ready)',
    'ANTHROPIC_TOKEN',
    'Poll: deliver',
    'Sweep',
    'auth.json',
    'curator',
    'empty_1',
    'kanban.dispatch_interval_seconds',
    'tenant',
  ]);

  await call('profile.rename', { profile: 'scout', name: 'guide' });
  await call('session.delete', { profile: 'default', session: 'chat_1' });
  expect(await call('hermes.import', { folder })).toMatchObject({ agents: [], boards: [] });
  expect(await call('session.list', { profile: 'default' })).toMatchObject([{ id: 'work_1' }]);
  expect(fingerprint(folder)).toEqual(before);
});

test('an agent keeps its persona, settings, keys, memory, skills and schedules, and no sign-in', async () => {
  const { home, call } = await imported();
  expect(await call('profile.show', { profile: 'default' })).toMatchObject({
    persona: 'You lead.\n',
    secrets: ['OPENAI_API_KEY'],
    settings: { model: { provider: 'custom', api_key: '${OPENAI_API_KEY}' }, kanban: { failure_limit: 2 } },
  });
  expect(await call('profile.show', { profile: 'scout' })).toMatchObject({
    displayName: '侦察员',
    description: 'Looks ahead',
    secrets: ['ZAI_API_KEY'],
    settings: {
      model: { provider: 'glm', default: 'glm-5', api_key: '${ZAI_API_KEY}' },
      terminal: { backend: 'ssh', ssh_host: 'far.invalid', ssh_port: 2222 },
    },
  });
  expect(readFileSync(join(home, 'memories/MEMORY.md'), 'utf8')).toBe('Ships on Fridays.\n§\n两行\n的条目\n');
  expect(await call('skill.list', { profile: 'scout' })).toContainEqual(
    expect.objectContaining({ name: 'sources' }),
  );
  const schedules = await call('schedule.list', {});
  expect(schedules.map(({ schedule, paused, nextAt }) => `${schedule} ${paused} ${nextAt}`).sort()).toEqual([
    '0 9 * * 5 true null',
    'every 30m true null',
  ]);
  expect(
    JSON.stringify([textsIn(join(home, 'profiles')), readFileSync(join(home, '.env'), 'utf8')]),
  ).not.toContain('signed-in');
});

test('conversations keep their times, results and pictures, lose known keys, and can be searched', async () => {
  const { call } = await imported();
  const { session, messages } = await call('session.show', { profile: 'default', session: 'chat_1' });
  expect(session).toMatchObject({ state: 'idle', createdAt: WHEN * 1000, updatedAt: (WHEN + 9) * 1000 });
  expect(messages).toMatchObject([
    { text: '热泵的费用, with [secret:OPENAI_API_KEY]', createdAt: WHEN * 1000 + 1500 },
    {
      calls: [
        { subject: 'ls', state: 'finished', result: { text: 'pelican.txt' } },
        { result: { text: '{"error":"denied"}', isError: true } },
        { state: 'finished', result: { text: 'No result was stored for this call.' } },
      ],
    },
    { text: 'Summarised away.' },
    { text: 'And this heron?', images: [{ mediaType: 'image/png', data: 'AAAA' }] },
  ]);
  for (const query of ['热泵', 'pelican', 'heron']) {
    expect(await call('session.search', { profile: 'default', query })).toHaveLength(1);
  }
});

test('tasks keep their ids, links, comments, runs and files', async () => {
  const { home, call } = await imported();
  const workspace = join(home, 'kanban/workspaces/t_00000001');
  expect(await call('task.show', { id: 't_00000001' })).toMatchObject({
    task: {
      status: 'done',
      summary: 'Found three.',
      workspace,
      createdBy: 'me',
      completedAt: (WHEN + 20) * 1000,
    },
    runs: [{ profile: 'default', outcome: 'completed', session: 'work_1', pid: 4242 }],
  });
  expect(textsIn(workspace)).toEqual({ 'notes.md': 'Three figures.' });
  expect(await call('task.show', { id: 't_00000002' })).toMatchObject({
    task: { status: 'blocked' },
    parents: ['t_00000001'],
    children: ['t_00000003'],
    comments: [{ author: 'scout', body: '请使用欧元。', createdAt: (WHEN + 30) * 1000 }],
    runs: [{ outcome: 'interrupted', pid: process.pid, endedAt: expect.any(Number) }],
  });
  expect(textsIn(join(home, 'kanban/attachments/t_00000002'))).toEqual({ 'brief.txt': 'Be brief.' });
  expect((await call('task.show', { id: 't_00000004' })).task.waiting?.message).toBe('Which currency?');
});

test('a task that ran in Hermes raises no alarm, and its receipt says where it is from', async () => {
  const { call } = await imported();
  expect((await call('task.show', { id: 't_00000001' })).task.partlyRecorded).toBe(false);
  expect((await call('task.receipt', { id: 't_00000001' })).gaps).toEqual(['imported']);
});

test('a question or a failure that blocked a task in Hermes waits in the Inbox, and only its answer starts it', async () => {
  const { call, until, requests } = await startTeam(() => done(), { agents: ['scout'] });
  const folder = folderWith({ 'SOUL.md': 'Busy.' });
  database(join(folder, 'kanban.db'), {
    tasks: ['t_asks', 't_failed', 't_silent'].map((id) => task(id, 'blocked', { assignee: 'scout' })),
    task_events: [
      { task_id: 't_asks', kind: 'blocked', payload: '{"reason":"Which currency?"}' },
      { task_id: 't_failed', kind: 'gave_up', payload: '{"error":"No such profile"}' },
    ],
  }).close();
  await call('hermes.import', { folder });
  await call('hermes.import', { folder });
  expect(await call('hermes.startTasks', {})).toEqual([]);
  const items = await call('inbox.list', {});
  expect(items).toMatchObject([
    { kind: 'question', task: 't_asks', profile: 'scout', message: 'Which currency?' },
    { kind: 'failure', task: 't_failed', message: 'No such profile' },
  ]);

  await call('inbox.answer', { id: items[0]!.id, text: 'Euros' });
  await until('t_asks', 'done');
  expect(requests.map(({ messages }) => messages[0]?.text)).toEqual([expect.stringContaining('Euros')]);
});

test('what Hermes spent is counted once, on its day and its task', async () => {
  const { folder, call } = await imported();
  await call('hermes.import', { folder });
  const spent = {
    calls: 3,
    inputTokens: 1150,
    cachedTokens: 100,
    outputTokens: 20,
    cost: expect.closeTo(0.5),
  };
  expect((await call('usage.report', { by: 'task', days: 3650 })).rows).toMatchObject([
    { key: 't_00000001', ...spent },
    { key: '', calls: 1, inputTokens: 9, cost: null },
  ]);
  expect((await call('usage.report', { by: 'day', days: 1 })).rows).toEqual([]);
});

test('allowed commands and bans are carried, and an allowed kind of risk is named', async () => {
  const config = String.raw`
command_allowlist: ['sudo apt-get install *', rm -rf old, recursive delete, 'rm\s+-[^\s]*r']
approvals: {mode: off, deny: ['git push*', 'dd of=/dev/sd[a-z]?']}`;
  const { call, report } = await imported({ 'profiles/scout/config.yaml': config });
  expect(await call('config.get', { profile: 'scout', key: 'approvals' })).toEqual({
    mode: 'off',
    allow: ['sudo apt-get install *', 'rm -rf old'],
    deny: ['git push*', 'dd of=/dev/sd**'],
  });
  expect(leftOut(report).filter((name) => name.startsWith('command_allowlist'))).toEqual([
    'command_allowlist: recursive delete',
    String.raw`command_allowlist: rm\s+-[^\s]*r`,
  ]);
});

test('agents that are here stay as they are, and imported tasks run only once they are started', async () => {
  const { call, until, model, requests } = await startTeam(() => done(), { agents: ['scout'] });
  const folder = hermesHome({
    'config.yaml': `model: {default: small, base_url: "${model.url}"}\nkanban: {failure_limit: 2}`,
  });
  const report = await call('hermes.import', { folder });
  expect(report.agents.map(({ name }) => name)).toEqual(['hermes', 'scout-hermes']);
  expect(leftOut(report)).toContain('kanban');
  expect(await call('profile.show', { profile: 'scout' })).toMatchObject({ persona: 'I am scout.\n' });
  expect((await until('t_00000004', 'blocked')).task.assignee).toBe('scout-hermes');
  expect((await until('t_00000002', 'blocked')).task.waiting?.message).toContain('Imported from Hermes');
  expect(requests).toEqual([]);

  expect(await call('hermes.startTasks', {})).toEqual(['t_00000002', 't_00000003']);
  await until('t_00000003', 'done');
  expect(requests.map(({ key }) => key)).toEqual(['key-of-the-default', 'key-of-the-default']);
  expect(requests[0]?.messages[0]?.text).toMatch(/Found three[^]*请使用欧元/);
});

test('routes follow an agent that arrives under another name, from Hermes and from an archive', async () => {
  const config = 'gateway: {profile_routes: [{platform: slack, profile: scout}]}';
  const [first, second] = [await openHome(), await openHome()];
  const routesOf = ({ call }: typeof first) =>
    call('config.get', { profile: 'default', key: 'gateway.profile_routes' });
  await first.call('profile.create', { name: 'scout' });
  await first.call('hermes.import', { folder: hermesHome({ 'config.yaml': config }) });
  expect(await routesOf(first)).toMatchObject([{ profile: 'scout-hermes' }]);

  const file = join(temporaryFolder(), 'team.tar.gz');
  await first.call('archive.export', { file, history: false });
  await second.call('profile.create', { name: 'scout-hermes' });
  await second.call('archive.import', { file });
  expect(await routesOf(second)).toMatchObject([{ profile: 'scout-hermes-2' }]);
});

test('a worker’s conversation that goes on after compression stays with its task', async () => {
  const sessions = [{ id: 'first' }, { id: 'second', parent_session_id: 'first' }];
  const folder = folderWith({ 'SOUL.md': 'Busy.' });
  database(join(folder, 'state.db'), {
    sessions,
    messages: [said('first', 'user', 'work kanban task t_1'), said('second', 'user', 'So far…')],
  }).close();
  const { call } = await openHome();
  expect(leftOut(await call('hermes.import', { folder }))).toEqual([]);
  expect(await call('session.list', { profile: 'default' })).toMatchObject([
    { task: 't_1' },
    { task: 't_1' },
  ]);
});

test('a conversation with no title takes its task’s, its first words or its day', async () => {
  const folder = folderWith({ 'SOUL.md': 'Busy.' });
  const openings = {
    named: 'work kanban task t_1',
    worker: 'work kanban task t_1',
    blank: 'Plan\n  the week',
    long: 'word '.repeat(30),
    silent: '',
  };
  const titles: Record<string, string> = { named: 'Figures', blank: ' ' };
  database(join(folder, 'state.db'), {
    sessions: Object.keys(openings).map((id) => ({ id, title: titles[id], started_at: WHEN })),
    messages: Object.entries(openings).map(([id, text]) => said(id, 'user', text)),
  }).close();
  database(join(folder, 'kanban.db'), { tasks: [task('t_1', 'done')] }).close();
  const { call } = await openHome();
  await call('hermes.import', { folder });
  const sessions = await call('session.list', { profile: 'default' });
  expect(Object.fromEntries(sessions.map(({ id, title }) => [id, title]))).toEqual({
    named: 'Figures',
    worker: 'A task that is done',
    blank: 'Plan the week',
    long: `${'word '.repeat(15)}word…`,
    silent: expect.stringMatching(/^2026-05-2[89]$/),
  });
});

test('what cannot be read is named, the rest arrives, and a second try brings what was mended', async () => {
  const broken = {
    'profiles/scout/config.yaml': 'model: [',
    'profiles/scout/state.db': 'Not a database, by a long way.',
  };
  const { folder, call, report } = await imported(broken);
  expect(leftOut(report)).toEqual(expect.arrayContaining(['config.yaml', 'state.db']));
  writeFileSync(join(folder, 'profiles/scout/config.yaml'), 'model: glm-5');
  expect(await call('hermes.import', { folder })).toMatchObject({ agents: [{ name: 'scout' }], boards: [] });
  expect(await call('profile.show', { profile: 'scout' })).toMatchObject({ provider: 'glm', backend: 'ssh' });
});

test('an import that fails part-way is completed by the next, with nothing twice', async () => {
  const folder = hermesHome();
  const { home, call } = await openHome();
  await call('session.list', { profile: 'default' });
  const history = new Sqlite(join(home, 'state.db'));
  onTestFinished(() => void history.close());
  const many = Array.from({ length: 1500 }, (_, index) => said('work_1', 'assistant', `Line ${index}`));
  database(join(folder, 'state.db'), { messages: many }).close();
  history.exec(`CREATE TRIGGER full BEFORE INSERT ON messages WHEN new.text = 'Line 1499'
    BEGIN SELECT raise(ABORT, 'disk is full'); END`);
  await expect(call('hermes.import', { folder })).rejects.toThrow(/disk is full.*importing again/);

  history.exec('DROP TRIGGER full');
  writeFileSync(join(home, 'kanban'), 'In the way of the workspaces.');
  await expect(call('hermes.import', { folder })).rejects.toThrow('part-way');
  rmSync(join(home, 'kanban'));
  expect(await call('hermes.import', { folder })).toMatchObject({ boards: [{ counts: { tasks: 4 } }, {}] });
  const { messages } = await call('session.show', { profile: 'default', session: 'work_1' });
  expect(messages.slice(1).map(({ text }) => text)).toEqual(many.map(({ content }) => content));
  expect(await call('profile.list', {})).toHaveLength(2);
  expect(await call('schedule.list', {})).toHaveLength(2);
});

test.each(['idle', 'writing'])(
  'the write-ahead log of a Hermes that is open and %s is imported too',
  async (state) => {
    const folder = folderWith({ 'SOUL.md': 'Busy.' });
    const live = database(join(folder, 'kanban.db'), { tasks: [task('t_0000000a', 'review')] });
    live.exec('CREATE TABLE noise (value)');
    let next: NodeJS.Immediate | undefined;
    const write = (): void => {
      live.exec('INSERT INTO noise VALUES (1)');
      next = setImmediate(write);
    };
    onTestFinished(() => {
      clearImmediate(next);
      live.close();
    });
    const { call } = await openHome();
    if (state === 'writing') write();
    await call('hermes.import', { folder });
    await call('hermes.startTasks', {});
    expect(await call('inbox.list', {})).toMatchObject([{ kind: 'review', task: 't_0000000a' }]);
  },
);

test.each([
  [
    'model: anthropic/claude-x',
    'OPENROUTER_API_KEY=k',
    { provider: 'openrouter', default: 'anthropic/claude-x' },
  ],
  [
    'model: {provider: anthropic, default: anthropic/claude-x, base_url: "https://api.anthropic.com"}',
    'ANTHROPIC_API_KEY=k',
    { provider: 'anthropic', default: 'claude-x', base_url: 'https://api.anthropic.com/v1' },
  ],
  [
    'model: {provider: "custom:lab", model: m}\nproviders: {lab: {base_url: "http://lab.invalid/v1", key_env: LAB, api_mode: codex_responses}}',
    'LAB=k',
    {
      provider: 'custom',
      default: 'm',
      base_url: 'http://lab.invalid/v1',
      api_key: '${LAB}',
      api_mode: 'responses',
    },
  ],
  [
    'model: {provider: lab}\nagent: {reasoning_effort: minimal}\nproviders: {Lab: {api: "http://lab.invalid/v1", api_key_env: LAB, transport: openai_chat, default_model: m, models: {m: {context_length: 9000}}}}',
    'LAB=k',
    {
      provider: 'custom',
      default: 'm',
      base_url: 'http://lab.invalid/v1',
      api_key: '${LAB}',
      api_mode: 'chat_completions',
      context_length: 9000,
      reasoning_effort: 'low',
    },
  ],
  [
    'model: {provider: minimax-cn, default: m}',
    'MINIMAX_CN_API_KEY=k',
    {
      provider: 'custom',
      default: 'm',
      base_url: 'https://api.minimaxi.com/anthropic/v1',
      api_key: '${MINIMAX_CN_API_KEY}',
      api_mode: 'anthropic_messages',
    },
  ],
  ['model: {provider: openai-codex, default: m, base_url: "https://codex.invalid"}', '', {}],
])('the model of %j is translated', async (config, env, model) => {
  const { call } = await openHome();
  await call('hermes.import', { folder: folderWith({ 'config.yaml': config, '.env': env }) });
  expect(await call('config.get', { profile: 'default', key: 'model' })).toEqual(model);
});

test('an agent with fewer tools, or a sandbox that Troupe lacks, gains no reach by moving', async () => {
  const config =
    'toolsets: [web, file, vision]\nagent: {disabled_toolsets: [file]}\nterminal: {backend: vercel_sandbox}';
  const { call, report } = await imported({ 'profiles/scout/config.yaml': config });
  expect(leftOut(report)).toEqual(expect.arrayContaining(['toolsets: vision', 'vercel_sandbox']));
  expect(await call('config.get', { profile: 'scout', key: 'toolsets' })).toEqual(['web']);
  await expect(call('backend.test', { profile: 'scout' })).rejects.toThrow('vercel_sandbox');
});

test('channels arrive switched off, from Hermes and from an archive, and no bot token is held twice', async () => {
  const env = 'TELEGRAM_BOT_TOKEN=1:of-the-scout\nTELEGRAM_ALLOWED_USERS=42\nAPI_SERVER_KEY=opens-the-api';
  const { call, report } = await imported({ 'profiles/scout/.env': env });
  expect(report.agents[1]?.counts).toMatchObject({ keys: 2, channels: 2 });
  expect(leftOut(report)).toContain('TELEGRAM_ALLOWED_USERS');
  expect(await call('config.get', { profile: 'scout', key: 'platforms.enabled' })).toBe(false);

  const file = join(temporaryFolder(), 'scout.tar.gz');
  await call('config.set', { profile: 'scout', values: { 'platforms.enabled': null } });
  await call('archive.export', { profile: 'scout', file, secrets: true });
  expect(leftOut(await call('archive.import', { file }))).toEqual(['TELEGRAM_BOT_TOKEN']);
  expect(await call('profile.show', { profile: 'scout-2' })).toMatchObject({
    secrets: ['API_SERVER_KEY'],
    settings: { platforms: { enabled: false } },
  });
});

test('a folder that is no Hermes home, or is Troupe’s own, is refused', async () => {
  const { home, call } = await openHome();
  await expect(call('hermes.import', { folder: temporaryFolder() })).rejects.toThrow('no Hermes home');
  await expect(call('hermes.import', { folder: home })).rejects.toThrow("Troupe's own");
});
