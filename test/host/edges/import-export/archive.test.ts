import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { create, extract, Header, type HeaderData } from 'tar';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { openHome } from '#test/support/open-home.ts';
import { startTeam } from '#test/support/team.ts';

const LATE_KEY = 'latersavedkey0123456789';
const newFile = () => join(temporaryFolder(), 'agents.tar.gz');

/** Its agent has said a key in a chat, and written it in its files, before it was saved as a secret. */
async function usedTeam() {
  const team = await startTeam(() => `Noted: ${LATE_KEY}`, {
    config: {
      default: 'kanban: {max_in_progress: 2}',
      ada: '# was: old-key-in-a-comment\nmcp_servers: {far: {enabled: false, headers: {Authorization: literal-header-key}}}',
    },
  });
  const { session } = await team.chat(`The pelican's key is ${LATE_KEY}`);
  folderWith(
    {
      'memories/MEMORY.md': `Uses ${LATE_KEY}.\n`,
      'skills/birds/SKILL.md': '---\nname: birds\ndescription: Names birds\n---\nLook.\n',
      'skills/birds/.env': 'TOKEN=key-inside-a-skill',
      'browser-logins.json': '{"cookie":"a-browser-cookie"}',
    },
    team.folderOf('ada'),
  );
  await team.call('secret.set', { profile: 'ada', key: 'LATE_KEY', value: LATE_KEY });
  await team.call('schedule.create', {
    profile: 'ada',
    schedule: 'every 2h',
    prompt: 'Look.',
    session: session.id,
  });
  return { ...team, session: session.id };
}

test('an agent arrives whole, with its schedules paused, and no byte of its archive is a secret', async () => {
  const { call, session, chat } = await usedTeam();
  const file = newFile();
  const { leftOut } = await call('archive.export', { profile: 'ada', file });
  expect(leftOut[0]?.names).toEqual(['Authorization (config.yaml)', 'LATE_KEY', 'MODEL_KEY']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const bytes = gunzipSync(readFileSync(file)).toString('latin1');
  expect(
    bytes.match(/savedkey0123|key-of-ada|old-key|literal-header|inside-a-skill|browser-cookie/g),
  ).toBeNull();

  const preview = await call('archive.preview', { file });
  expect(await call('profile.list', {})).toHaveLength(2);
  expect(await call('archive.import', { file })).toEqual(preview);
  const profile = 'ada-2';
  expect(preview.agents).toMatchObject([
    { name: profile, counts: { memories: 1, skills: 1, conversations: 1 } },
  ]);
  expect(await call('profile.show', { profile })).toMatchObject({
    persona: 'I am ada.\n',
    model: 'scripted',
    secrets: [],
  });
  expect(await call('schedule.list', { profile })).toMatchObject([{ paused: true, nextAt: null, session }]);
  expect(await call('session.search', { profile, query: 'pelican' })).toHaveLength(1);
  await call('secret.set', { profile, key: 'MODEL_KEY', value: 'another' });
  expect((await chat('Again', { profile, session })).session.error).toBeNull();
  await expect(call('archive.import', { file, name: 'ada' })).rejects.toThrow('already exists');
  await expect(call('archive.export', { profile, file })).rejects.toThrow('there already');
});

test('a team moves to a new home with its settings, and with its keys when asked', async () => {
  const from = await usedTeam();
  await from.chat('Hello, heron', { profile: 'default' });
  const file = newFile();
  await from.call('archive.export', { file, secrets: true });
  const { home, call } = await openHome();
  await call('session.list', { profile: 'default' });
  await call('archive.import', { file });
  expect(await call('profile.list', {})).toMatchObject([
    { name: 'default', model: 'scripted' },
    { name: 'ada' },
  ]);
  expect(await call('config.get', { profile: 'default', key: 'kanban.max_in_progress' })).toBe(2);
  expect(await call('session.search', { profile: 'default', query: 'heron' })).toHaveLength(1);
  expect(readFileSync(join(home, 'profiles/ada/.env'), 'utf8')).toContain('MODEL_KEY=key-of-ada');
  expect(statSync(join(home, '.env')).mode & 0o777).toBe(0o600);

  await from.call('archive.export', { file, history: false, replace: true });
  const again = await call('archive.import', { file });
  expect(again.agents.map(({ name, counts }) => [name, counts.conversations, counts.memories])).toEqual([
    ['default-2', undefined, undefined],
    ['ada-2', undefined, undefined],
  ]);
  expect(again.leftOut).toMatchObject([{ agent: 'default-2', names: ['kanban'] }]);
});

test('keys inside addresses and arguments stay behind, and settings that lose one still load', async () => {
  const { call, chat, folderOf } = await startTeam(() => 'It refused hidden-in-a-query.', {
    config: {
      ada: `
web: {searxng_url: 'http://127.0.0.1:9/searx'}
terminal: {timeout: '900', cwd: null}
platforms: {telegram: {base_url: 'http://127.0.0.1:9/searx'}}
approvals: {deny: ['curl *token=*']}
mcp_servers:
  far: {enabled: false, url: 'http://127.0.0.1:9/mcp?api_key=hidden-in-a-query&page=1'}
  near:
    enabled: false
    command: serve
    args: [--api-key, hidden1, --token=hidden2, --header, 'Authorization: Bearer hidden3', --key, ./key.pem]
    env: {DATABASE_URL: 'postgres://me:hidden4@db/shop', GITHUB_PAT: hidden5, COMPAT: old}`,
    },
  });
  await chat('Try it');
  const timezone = 'Asia/Shanghai';
  await call('schedule.create', { profile: 'ada', schedule: '@daily', prompt: 'Look.', timezone });
  await call('secret.set', { profile: 'ada', key: 'TZ', value: timezone });
  await call('secret.set', { profile: 'ada', key: 'SEARX', value: 'http://127.0.0.1:9/searx' });
  const file = newFile();
  const { leftOut } = await call('archive.export', { profile: 'ada', file });
  expect(
    gunzipSync(readFileSync(file))
      .toString('latin1')
      .match(/hidden[-\d]/g),
  ).toBeNull();
  expect(leftOut[0]?.names).toEqual(
    expect.arrayContaining([
      'MCP_SERVERS_FAR_URL (config.yaml)',
      'platforms.telegram.base_url (config.yaml)',
    ]),
  );

  await call('archive.import', { file, name: 'eve' });
  expect(await call('schedule.list', { profile: 'eve' })).toMatchObject([{ timezone }]);
  expect(parse(readFileSync(join(folderOf('eve'), 'config.yaml'), 'utf8'))).toMatchObject({
    web: { searxng_url: '${SEARX}' },
    terminal: { timeout: '900' },
    approvals: { deny: ['curl *token=*'] },
    mcp_servers: {
      far: { url: 'http://127.0.0.1:9/mcp?api_key=${MCP_SERVERS_FAR_URL}&page=1' },
      near: {
        args: expect.arrayContaining(['--token=${MCP_SERVERS_NEAR_ARGS_2}', './key.pem']),
        env: { DATABASE_URL: 'postgres://me:${MCP_SERVERS_NEAR_ENV_DATABASE_URL}@db/shop', COMPAT: 'old' },
      },
    },
  });
});

test('with its secrets, an agent’s files arrive as they were', async () => {
  const { call, folderOf } = await usedTeam();
  const file = newFile();
  await call('archive.export', { profile: 'ada', file, secrets: true });
  await call('archive.import', { file, name: 'eve' });
  expect(readFileSync(join(folderOf('eve'), 'memories/MEMORY.md'), 'utf8')).toBe(`Uses ${LATE_KEY}.\n`);
});

test('an archive that was unpacked on a Mac and packed again, folder and all, is taken', async () => {
  const { call } = await usedTeam();
  const [file, again, desktop] = [newFile(), newFile(), temporaryFolder()];
  await call('archive.export', { file });
  const litter = ['._team', 'team/._troupe.json', 'team/agents/.DS_Store', 'team/agents/ada/._SOUL.md'];
  folderWith(Object.fromEntries(litter.map((path) => [path, 'Finder'])), desktop);
  await extract({ file, cwd: join(desktop, 'team') });
  await create({ file: again, cwd: desktop, gzip: true }, ['._team', 'team']);
  const { agents } = await call('archive.preview', { file });
  expect((await call('archive.import', { file: again })).agents).toEqual(agents);
});

function archiveOf(...entries: (HeaderData & { text?: string })[]): Buffer {
  const agents = ['ada', 'bo'].map((name) => ({ name, schedules: [] }));
  const identities = agents.map(({ name }) => ({ path: `agents/${name}/profile.yaml`, text: '' }));
  const all = [
    { path: 'troupe.json', text: JSON.stringify({ format: 1, agents }) },
    ...identities,
    ...entries,
  ];
  const blocks = all.flatMap(({ text = '', ...data }) => {
    const header = Buffer.alloc(512);
    new Header({ type: 'File', mode: 0o644, size: text.length, ...data }).encode(header);
    return [header, Buffer.from(text.padEnd(Math.ceil(text.length / 512) * 512, '\0'))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

test('a bad archive is refused with its cause, and nothing of it is kept', async () => {
  const { home, call } = await openHome();
  const outside = temporaryFolder();
  const noise = Array.from({ length: 3000 }, (_, index) => Math.sin(index)).join();
  const cases: [Buffer, string][] = [
    [archiveOf({ path: 'agents/ada/skills/../../../../x' }), 'no file of an agent'],
    [archiveOf({ path: join(outside, 'x') }), 'no file of an agent'],
    [archiveOf({ path: 'agents/default/kanban.db' }), 'no file of an agent'],
    [archiveOf({ path: 'kanban/workspaces/t_1/../../../x' }), 'no file of an agent'],
    [archiveOf({ path: 'kanban.db', text: noise }), 'board in the archive is damaged'],
    [archiveOf({ path: 'agents/ada/skills/out', type: 'SymbolicLink', linkpath: outside }), 'a link'],
    [archiveOf({ path: 'agents/ada/SOUL.md', type: 'Link', linkpath: 'troupe.json' }), 'a link'],
    [archiveOf({ path: 'agents/ada/state.db', size: 3 * 1024 ** 3 }), 'more than 2 GiB'],
    [archiveOf({ path: 'agents/bo/state.db', text: noise }), 'conversations of bo'],
    [archiveOf({ path: 'agents/bo/config.yaml', text: 'model: [' }), 'bo/config.yaml, line 1'],
    [archiveOf({ path: 'troupe.json', text: '{"format":2}' }), 'newer version'],
    [archiveOf({ path: 'agents/bo/SOUL.md', text: noise }).subarray(0, 5000), 'not a whole Troupe archive'],
    [
      archiveOf({ path: 'troupe.json', text: '{"format":1,"agents":[{"name":"cy","schedules":[]}]}' }),
      '(agents/cy)',
    ],
    [archiveOf({ path: '../troupe.json' }), 'no file of an agent'],
    [archiveOf({ path: 'team/../troupe.json' }), 'no file of an agent'],
    [Buffer.from(`PK\x03\x04${noise}`), 'is a zip file'],
    [Buffer.from('Just some text.'), 'not a whole Troupe archive'],
    [Buffer.alloc(0), 'not a whole Troupe archive'],
  ];
  const file = newFile();
  for (const [bytes, cause] of cases) {
    writeFileSync(file, bytes);
    await expect(call('archive.import', { file })).rejects.toThrow(cause);
  }
  expect(await call('profile.list', {})).toHaveLength(1);
  expect([...readdirSync(outside), ...readdirSync(join(home, '.staging'))]).toEqual([]);
});

test('an import names the keys that are missing, and keeps apart those of different servers', async () => {
  const { call, model } = await startTeam(() => '', { agents: ['ada', 'bob'] });
  await call('config.set', { profile: 'bob', values: { 'model.base_url': 'http://models.invalid/v1' } });
  await call('secret.set', { profile: 'ada', key: 'LATE_KEY', value: LATE_KEY });
  const [file, whole] = [newFile(), newFile()];
  await call('archive.export', { file, history: false });
  await call('archive.export', { file: whole, history: false, secrets: true });
  expect((await call('archive.preview', { file })).missingKeys).toEqual([
    { key: 'MODEL_KEY', server: new URL(model.url).host, agents: ['default-2', 'ada-2'] },
    { key: 'LATE_KEY', server: null, agents: ['ada-2'] },
    { key: 'MODEL_KEY', server: 'models.invalid', agents: ['bob-2'] },
  ]);
  expect((await call('archive.preview', { file: whole })).missingKeys).toEqual([]);
});
