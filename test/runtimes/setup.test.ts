import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '#host/edges/tour/scripted-model.ts';
import { make, waitForAll } from '#test/host/work/goals/scripts.ts';
import { acpSettings } from '#test/support/acp-runtime.ts';
import { commandLine, temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { openHome } from '#test/support/open-home.ts';
import { plantAdapter } from '#test/support/planted-adapter.ts';
import { plantPerson } from '#test/support/sandbox.ts';
import { agentOf, done, inTurn, startTeam, UNCONFINED } from '#test/support/team.ts';

const SIGNED_IN = { '.codex/auth.json': 'PLANTED-LOGIN' };

test('a first run with only a runtime makes a team whose lead takes a goal to its end', async () => {
  const lead = inTurn(make('Part', { assignee: 'writer' }), waitForAll, done('Shipped.'));
  const model = await startScriptedModel((request) => (agentOf(request) === 'lead' ? lead(request) : done()));
  onTestFinished(() => model.close());
  plantAdapter(plantPerson(SIGNED_IN), model.url);
  const { call, home } = await openHome();
  folderWith({ 'config.yaml': UNCONFINED }, home);

  const team = await call('setup.finish', { runtime: 'codex', team: ['lead', 'writer'] });
  expect(team.map(({ runtime, model }) => [runtime, model])).toEqual(
    Array.from({ length: 3 }, () => ['codex', null]),
  );
  expect((await call('setup.state', {})).needed).toBe(false);
  const { id } = await call('goal.create', { text: 'Ship it', start: true });
  await commandLine(home).text(['kanban', 'run']);
  expect(await call('goal.show', { id })).toMatchObject({
    task: { summary: 'Shipped.' },
    tasks: [{ assignee: 'writer', status: 'done' }],
  });
});

test('the test says what is missing, and the vendor’s own sign-in mends it', async () => {
  const person = plantPerson();
  const troupe = commandLine(folderWith({ 'config.yaml': UNCONFINED }));
  await troupe.text(['profile', 'create', 'ada', '--runtime', 'codex']);
  const tested = () => troupe.refusal(['-p', 'ada', 'runtime', 'test']);
  expect(await tested()).toContain('troupe runtime install codex');
  plantAdapter(person, '');
  expect(await tested()).toContain('troupe -p ada runtime login');

  async function signIn(code: string) {
    const terminal = troupe.onTerminal(['-p', 'ada', 'runtime', 'login']);
    await expect.poll(terminal.screen).toContain(`In ${person}. Paste the code`);
    terminal.type(`${code}\r`);
    return { status: await terminal.ended, screen: terminal.screen() };
  }
  expect(await signIn('0')).toEqual({ status: 1, screen: expect.stringContaining('Wrong code.') });
  expect(await signIn('1234')).toEqual({
    status: 0,
    screen: expect.stringMatching(/is ready\.\nruntime\.model +scripted \(default\), large/),
  });
});

test('doctor and a chat’s model picker ask the program, and quote one that does not start', async () => {
  const { call, model } = await startTeam(() => done(), { agents: ['ada', 'bob'] });
  await call('config.set', { profile: 'ada', values: { ...acpSettings(model.url, 'ada'), model: null } });
  await call('config.set', { profile: 'bob', values: acpSettings(model.url, 'bob', 'dies') });
  expect(await call('chat.models', { profile: 'ada' })).toEqual(['scripted', 'large']);
  expect((await call('home.check', {})).filter(({ area }) => area === 'model').slice(1)).toMatchObject([
    { profile: 'ada', level: 'ok' },
    { profile: 'bob', level: 'problem', message: expect.stringContaining('Cannot find its settings.') },
  ]);
});

test('a new agent takes its source’s runtime with the secrets that it names, and another vendor gets neither', async () => {
  const { call } = await startTeam(() => done());
  await call('secret.set', { profile: 'ada', key: 'VENDOR_KEY', value: 'vendor-key-of-ada' });
  const runtime = { name: 'claude', model: 'opus', env: { ANTHROPIC_API_KEY: '${VENDOR_KEY}' } };
  await call('config.set', { profile: 'ada', values: { runtime } });
  async function made(name: string, how: object) {
    await call('profile.create', { name, from: 'ada', ...how });
    const { settings, secrets } = await call('profile.show', { profile: name });
    return { runtime: settings.runtime, secrets };
  }
  expect(await made('same', {})).toEqual({ runtime: { ...runtime, options: {} }, secrets: ['VENDOR_KEY'] });
  const codex = { name: 'codex', env: {}, options: {} };
  expect(await made('other', { runtime: 'codex' })).toEqual({ runtime: codex, secrets: [] });
  expect((await made('clone', { runtime: 'codex', copy: 'settings' })).runtime).toEqual(codex);
});

test('an export keeps runtimes and fallbacks under their new names, and holds no login or key', async () => {
  plantPerson(SIGNED_IN);
  const agents = ['ada', 'bob'];
  const ada = 'runtime: { name: codex, env: { CODEX_API_KEY: literal-key-of-ada } }\nfallback_agent: bob';
  const { call } = await startTeam(() => done(), { agents, config: { ada } });
  const file = join(temporaryFolder(), 'team.tar.gz');
  await call('archive.export', { file });
  expect(String(gunzipSync(readFileSync(file)))).not.toMatch(/PLANTED-LOGIN|literal-key-of-ada/);
  await call('archive.import', { file });
  expect((await call('profile.show', { profile: 'ada-2' })).settings).toMatchObject({
    runtime: { name: 'codex' },
    fallback_agent: 'bob-2',
  });
});
