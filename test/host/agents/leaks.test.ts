import {
  appendFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  symlinkSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sealCommand, unsealCommand } from '#host/agents/masking/commands.ts';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { setSecret } from '#host/agents/profiles/secrets.ts';
import { folderWith } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, makeHome, shell, startTeam } from '#test/support/team.ts';

const KEY = 'tok4f9a1c77e2b0d865';
/** Passes only with the key itself in it. */
const CHECK = `test "$(echo ${KEY} | tr a-z A-Z | cut -c 1-18)" = ${KEY.toUpperCase().slice(0, 18)}`;

function profilesWith(files: Record<string, string>) {
  const profiles = openProfiles(folderWith(files), () => {});
  onTestFinished(() => profiles.close());
  return profiles;
}

const holdersIn = (home: string) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file).includes(KEY))
    .map((file) => relative(home, file));

const logins = (cookies: object[], localStorage: object[] = []) =>
  JSON.stringify({ cookies, origins: [{ origin: 'https://a.test', localStorage }] });

test.each([
  ['.env', `DB_URL=postgres://app:${KEY}@db/app`],
  ['.env', `DB=Server=db;Password=${KEY};Encrypt=true`],
  ['.env', `HOOK_URL=https://hooks.test/services/T0/${KEY}`],
  ['.env', `REMOTE=https://${KEY}@git.test/a.git`],
  ['.env', `BLOB_URL=https://blob.test/a?sv=1&sig=${KEY}`],
  ['.env', `HEADER='Bearer ${KEY}'`],
  ['config.yaml', `model: { base_url: "https://me:${KEY}@llm.test/v1" }`],
  ['config.yaml', `mcp_servers: { a: { url: "https://mcp.test/sse?api_key=${KEY}&v=1" } }`],
  ['config.yaml', `mcp_servers: { a: { url: "https://mcp.test/s/${KEY}/mcp" } }`],
  ['config.yaml', `mcp_servers: { a: { command: npx, args: [--token, ${KEY}] } }`],
  ['config.yaml', `mcp_servers: { a: { command: npx, args: [--api-key=${KEY}] } }`],
  [
    'config.yaml',
    `mcp_servers: { a: { url: "https://mcp.test", headers: { Authorization: Bearer ${KEY} } } }`,
  ],
  ['profiles/broken/config.yaml', `model: { api_key: ${KEY} }\nterminal: [`],
  ['trash/old-2027/.env', `TOKEN=${KEY}`],
  ['trash/old-2027/config.yaml', `model: { api_key: ${KEY} }`],
  ['browser-logins.json', logins([{ name: 'id', value: `${KEY}0`, httpOnly: true }])],
  ['browser-logins.json', logins([], [{ name: 'auth', value: `{"access":"${KEY}0"}` }])],
])('a key is masked by itself when %s has %s', (file, text) => {
  expect(maskSecrets(profilesWith({ [file]: text }), `<${KEY}0>`)).toMatch(/^<\[secret:\w+]0?>$/);
});

test('a password is masked however an address spells it', () => {
  const profiles = profilesWith({
    '.env': `DB_URL=postgres://app:s3cr%40t%2Fpa*ss%20w%C3%B6rd@db/app\nLOW_URL=redis://:hunter@cache\nPG_PASSWORD=x7k2m9qa`,
  });
  const password = 's3cr@t/pa*ss wörd';
  const spellings = [
    password,
    encodeURIComponent(password),
    encodeURIComponent(password).toLowerCase(),
    encodeURIComponent(encodeURIComponent(password)),
    new URLSearchParams({ p: password }).toString().slice(2),
    's3cr%40t/pa%2Ass%20w%C3%B6rd',
    Buffer.from(`app:${password}`).toString('base64'),
  ];
  expect(maskSecrets(profiles, spellings)).toEqual(spellings.map(() => '[secret:DB_URL]'));
  expect(maskSecrets(profiles, 'redis://:hunter@other/1, a hunter, x7k2m9qa')).toBe(
    'redis://:[secret:LOW_URL]@other/1, a hunter, [secret:PG_PASSWORD]',
  );
});

test('what only looks like a key stays readable', () => {
  const account = '0123456789abcdef0123456789abcdef';
  const profiles = profilesWith({
    '.env': 'DB_URL=postgres://postgres:postgres@db/app',
    'config.yaml': `model: { base_url: "https://llm.test/${account}/v1", api_key: "\${SOME_LONG_NAME}" }
mcp_servers: { a: { command: npx, args: ["@scope/server-filesystem", --key, /home/me/keys/a1.pem] } }`,
    'browser-logins.json': logins([{ name: 'theme', value: 'dark-high-contrast-2027', httpOnly: false }]),
  });
  const text = `postgres://postgres:postgres@localhost ${account} \${SOME_LONG_NAME} @scope/server-filesystem /home/me/keys/a1.pem dark-high-contrast-2027`;
  expect(maskSecrets(profiles, text)).toBe(text);
});

test('a value that .env has to encode is masked in that form too', () => {
  const profiles = profilesWith({});
  setSecret(profiles, 'default', 'ODD', `it's "odd" and long`);
  expect(maskSecrets(profiles, readFileSync(join(profiles.home, '.env'), 'utf8'))).toBe(
    'ODD=troupe-base64:[secret:ODD]\n',
  );
});

test('a sealed command gets back the very key that was typed, of those that share a name', () => {
  const profiles = profilesWith({
    '.env': `TOKEN=another-agents-key\nDB_URL=postgres://app:p%40ss-of-the-db@db/app\nLOW_URL=redis://:hunter@cache`,
    'profiles/ada/.env': `TOKEN=${KEY}`,
  });
  const command = `a ${KEY} another-agents-key postgres://app:p%40ss-of-the-db@test/b 'p@ss-of-the-db' redis://:hunter@b`;
  const sealed = sealCommand(profiles, command);
  expect(sealed).not.toMatch(/tok4|agents-key|of-the-db|hunter/);
  expect(unsealCommand(profiles, sealed)).toBe(command);
  setSecret(profiles, 'ada', 'TOKEN', 'a-key-that-is-newer');
  expect(() => unsealCommand(profiles, sealed)).toThrow('TOKEN, which has been changed or removed');
});

test('a deleted agent’s key does not reach a model', async () => {
  const { call, chat, requests, folderOf, home } = await startTeam(
    (request) => inTurn(shell(`cat ${home}/trash/*/.e*`), 'Read.')(request),
    { agents: ['ada', 'old'], config: { ada: 'approvals: { mode: off }' } },
  );
  appendFileSync(join(folderOf('old'), '.env'), `TOKEN=${KEY}\n`);
  await call('profile.delete', { profile: 'old' });
  await chat('Look.');
  expect(lastText(requests[1]!)).toContain('TOKEN=[secret:TOKEN]');
});

test('a key that another agent gets during a run is masked in the very next result, however it was saved', async () => {
  const elsewhere = folderWith({ 'a/env': '', 'b/env': '' });
  const bobs = (file: string) => join(team.folderOf('bob'), file);
  const ways: Record<string, (line: string) => void> = {
    APPENDED: (line) => appendFileSync(bobs('.env'), line),
    REPLACED(line) {
      writeFileSync(bobs('draft'), line);
      renameSync(bobs('draft'), bobs('.env'));
    },
    THROUGH_A_SECOND_NAME(line) {
      linkSync(bobs('.env'), join(elsewhere, 'second'));
      appendFileSync(join(elsewhere, 'second'), line);
    },
    OF_A_NEW_AGENT(line) {
      mkdirSync(team.folderOf('eve'));
      writeFileSync(join(team.folderOf('eve'), '.env'), line);
    },
    LINKED(line) {
      writeFileSync(join(elsewhere, 'a/env'), line);
      symlinkSync(join(elsewhere, 'a/env'), bobs('draft'));
      renameSync(bobs('draft'), bobs('.env'));
    },
    BEHIND_THE_LINK(line) {
      writeFileSync(join(elsewhere, 'b/env'), line);
      renameSync(join(elsewhere, 'a'), join(elsewhere, 'old'));
      renameSync(join(elsewhere, 'b'), join(elsewhere, 'a'));
    },
  };
  const saving = Object.entries(ways).map(([name, save], n) => () => {
    save(`${name}=${KEY}${n}\n`);
    return shell(`echo ${KEY.slice(0, 4)}''${KEY.slice(4)}${n}`);
  });
  const team = await startTeam(inTurn(shell('true'), ...saving, 'Done.'), { agents: ['ada', 'bob'] });
  await team.chat('Go');
  expect(team.requests.slice(2).map(lastText)).toEqual(
    Object.keys(ways).map((name) => expect.stringContaining(`[secret:${name}]`)),
  );
});

test('a key in a check is stored nowhere, and the check passes', async () => {
  const { call, create, until, requests, home, close } = await startTeam(() => done());
  await call('secret.set', { profile: 'default', key: 'TOKEN', value: KEY });
  const { task } = await until(await create({ checks: [CHECK] }), 'done');
  await call('task.setChecks', { id: task.id, checks: [`${CHECK} # again`] });
  expect(task.verdict).toBe('passed');
  expect(requests.filter(({ raw }) => raw.includes(KEY))).toEqual([]);
  await close();
  expect(holdersIn(home)).toEqual(['.env']);
});

test('an agent that copies the reference into a check of its own does not get the key', async () => {
  let reference = '';
  const { call, create, chat, until } = await startTeam(
    (request) =>
      request.tools.includes('kanban_complete')
        ? done()
        : inTurn(
            calls('kanban_create', { title: 'Copy', assignee: 'ada', checks: [reference] }),
            'Made.',
          )(request),
    { config: { ada: 'approvals: { mode: off }\ntoolsets: [terminal, kanban]' } },
  );
  await call('secret.set', { profile: 'default', key: 'TOKEN', value: KEY });
  const id = await create({ assignee: null, checks: [CHECK] });
  reference = (await call('task.receipt', { id })).checks[0]!.command;
  await chat('Go.');
  const [copy] = await call('task.list', { assignee: 'ada' });
  await until(copy!.id, 'blocked');
  expect((await call('task.receipt', { id: copy!.id })).checks).toMatchObject([{ result: { exitCode: 1 } }]);
});

test.each(['with a command', 'by hand'])(
  'a key that is saved %s after it was typed leaves every store and backup, and its check still passes',
  async (way) => {
    let finishes = false;
    const asks = inTurn(
      shell(`export COPY=${KEY}; echo $COPY`),
      calls('kanban_block', { reason: `Is ${KEY} right?` }),
    );
    const { attach, cli, home } = await makeHome((request) => (finishes ? done() : asks(request)));
    const before = await attach();
    const id = await before.create({ title: KEY, body: KEY, checks: [CHECK] });
    await before.until(id, 'blocked');
    await before.call('task.comment', { id, body: KEY });
    await before.call('schedule.create', { profile: 'ada', schedule: 'every 9h', prompt: KEY });
    await before.call('home.backUp', {});
    await before.close();
    writeFileSync(join(home, 'logs', 'host.log'), `Error: ${KEY}\n`);
    const backup = holdersIn(home).find((file) => file.startsWith('backups/kanban-'))!;

    if (way === 'by hand') {
      appendFileSync(join(home, '.env'), `TOKEN=${KEY}\n`);
      const app = await attach();
      await vi.waitUntil(() => !readFileSync(join(home, 'logs', 'host.log')).includes(KEY), {
        timeout: 20_000,
      });
      await app.close();
    } else await cli.text(['secret', 'set', 'TOKEN'], { stdin: KEY });
    expect(holdersIn(home)).toEqual(['.env']);
    const copy = new Sqlite(join(home, backup), { readonly: true });
    onTestFinished(() => void copy.close());
    expect(copy.prepare('SELECT title FROM tasks').pluck().all()).toEqual(['[secret:TOKEN]']);

    finishes = true;
    const after = await attach();
    await after.call('task.unblock', { id });
    expect((await after.until(id, 'done')).task.verdict).toBe('passed');
  },
);

test('a key that is saved later leaves a deleted agent’s history, and an agent’s check still passes', async () => {
  const { call, chat, until, home, close } = await startTeam(
    (request) =>
      request.tools.includes('kanban_complete')
        ? done()
        : inTurn(
            calls('kanban_create', { title: 'Try', assignee: 'ada', checks: [CHECK] }),
            'Made.',
          )(request),
    { agents: ['ada', 'old'], config: { ada: 'approvals: { mode: off }', old: 'toolsets: [kanban]' } },
  );
  await call('board.pause', { paused: true });
  await chat(`Use ${KEY}`, { profile: 'old' });
  await call('profile.delete', { profile: 'old' });
  await call('secret.set', { profile: 'default', key: 'TOKEN', value: KEY });
  await call('board.pause', { paused: false });
  const [task] = await call('task.list', {});
  expect((await until(task!.id, 'done')).task.verdict).toBe('passed');
  await close();
  expect(holdersIn(home)).toEqual(['.env']);
});

test('a key that is removed, typed and saved again is taken out again', async () => {
  const { call, create, show } = await startTeam(() => done());
  const secret = { profile: 'default', key: 'TOKEN' };
  await call('secret.set', { ...secret, value: KEY });
  await call('secret.unset', secret);
  const id = await create({ assignee: null, body: KEY });
  await call('secret.set', { ...secret, value: KEY });
  expect((await show(id)).task.body).toBe('[secret:TOKEN]');
});
