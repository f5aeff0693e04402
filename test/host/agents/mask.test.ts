import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

const TOKEN = 'tok-4f9a1c77e2b0d865';

test('credentials of 12 characters or more are masked however they are spelt, and plain settings are not', () => {
  const home = temporaryFolder();
  const profiles = openProfiles(home, () => {});
  onTestFinished(() => profiles.close());
  writeFileSync(join(home, 'config.yaml'), 'model: { api_key: written-in-the-config }');
  writeFileSync(
    join(home, '.env'),
    `SHORT=elevenchars\nA=twelve-chars\nB=twelve-chars-and-more\nQUOTED='say "open" $& (now)'
PEM="-----BEGIN KEY-----\\nfirst-line-of-it\\nsecond-line-of-it\\n-----END KEY-----"
DOCS_URL=https://docs.example.com/v1\nDATABASE_URL=postgres://u:pw@db/app`,
  );
  const masked = {
    elevenchars: 'elevenchars',
    'twelve-chars-and-more, twelve-chars': '[secret:B], [secret:A]',
    '{"q":"say \\"open\\" $& (now)"}': '{"q":"[secret:QUOTED]"}',
    '2|first-line-of-it\n3|second-line-of-it': '2|[secret:PEM]\n3|[secret:PEM]',
    'written-in-the-config': '[secret:api_key]',
    'https://docs.example.com/v1': 'https://docs.example.com/v1',
    'postgres://u:pw@db/app': '[secret:DATABASE_URL]',
  };
  expect(maskSecrets(profiles, { texts: Object.keys(masked) })).toEqual({ texts: Object.values(masked) });
});

test('a shell gets only the secrets that are passed through, and no model or stored file sees their values', async () => {
  const { chat, create, until, call, requests, home, folderOf } = await startTeam(
    inTurn(shell('export COPY="$TOKEN"; echo "$TOKEN ${#TOKEN} [$MODEL_KEY]"'), ({ tools }) =>
      tools.includes('kanban_complete') ? done(`It is ${TOKEN}.`) : `It is ${TOKEN}.`,
    ),
    { config: { ada: 'terminal: { env_passthrough: [TOKEN] }' } },
  );
  await call('secret.set', { profile: 'ada', key: 'TOKEN', value: TOKEN });
  const { reply } = await chat(`My token is ${TOKEN}`);
  expect(lastText(requests[1]!)).toContain('[secret:TOKEN] 20 []');
  expect(reply).toBe('It is [secret:TOKEN].');
  const task = await create({ title: `Use ${TOKEN}`, body: TOKEN });
  await until(task, 'done');
  await call('task.comment', { id: task, body: TOKEN });

  expect(requests.findIndex(({ raw }) => raw.includes(TOKEN))).toBe(-1);
  const holders = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file).includes(TOKEN));
  expect(holders).toEqual([join(folderOf('ada'), '.env')]);
});

test('file tools refuse to write a mask over the secret that it stands for', async () => {
  const { chat, requests, folderOf } = await startTeam(
    inTurn(
      calls('read_file', { path: 'app.ini' }),
      calls('write_file', { path: 'app.ini', content: 'token=[secret:TOKEN]\nport=2\n' }),
      calls('patch', { path: 'app.ini', old_string: 'port=1', new_string: 'again=[secret:TOKEN]' }),
      calls('patch', { path: 'app.ini', old_string: 'port=1', new_string: 'port=2 # [secret:OTHER]' }),
      'Done.',
    ),
  );
  appendFileSync(join(folderOf('ada'), '.env'), `TOKEN=${TOKEN}\n`);
  const file = join(folderOf('ada'), 'workspace', 'app.ini');
  folderWith({ 'workspace/app.ini': `token=${TOKEN}\nport=1\n` }, folderOf('ada'));
  await chat('Change the port.');
  expect(requests.slice(1, 4).map(lastText)).toEqual(
    ['token=[secret:TOKEN]', 'Not written', 'Not written'].map((text) => expect.stringContaining(text)),
  );
  expect(readFileSync(file, 'utf8')).toBe(`token=${TOKEN}\nport=2 # [secret:OTHER]\n`);
});

test("a provider's error that repeats a secret is stored without it", async () => {
  const { create, until, call } = await startTeam(() => ({
    status: 400,
    body: { error: { message: `Bad request with ${TOKEN}` } },
  }));
  await call('secret.set', { profile: 'ada', key: 'TOKEN', value: TOKEN });
  const shown = JSON.stringify(await until(await create(), 'blocked'));
  expect(shown).toContain('[secret:TOKEN]');
  expect(shown).not.toContain(TOKEN);
});
