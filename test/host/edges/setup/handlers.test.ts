import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { startScriptedModel } from '#host/edges/tour/scripted-model.ts';
import type { Connection } from '#shared/api/setup.ts';
import { openHome } from '#test/support/open-home.ts';

const profile = 'default';

const custom = (baseUrl: string, key: string | Connection['key']): Connection => ({
  provider: 'custom',
  baseUrl,
  key: typeof key === 'string' ? { from: 'typed', value: key } : key,
});

const addresses = (home: string, name = profile) =>
  openProfiles(home, () => {})
    .endpoints(name)
    .map(({ baseUrl, apiKey }) => [baseUrl, apiKey]);

const [ONE, TWO, THREE] = [
  'http://127.0.0.1:9/v1',
  'http://127.0.0.1:10/v1',
  'http://127.0.0.1:11/v1',
] as const;

test('first run lists and tests a model, then makes the starter team with it', async () => {
  const model = await startScriptedModel(() => 'OK', { keys: ['sk-right'], models: ['big', 'small'] });
  onTestFinished(model.close);
  const { home, call } = await openHome();
  const { needed, starterTeam } = await call('setup.state', {});
  expect(needed).toBe(true);

  const connection = custom(model.url, ' sk-right\n');
  expect(await call('model.list', { connection })).toEqual(['big', 'small']);
  await expect(
    call('model.test', { connection: custom(model.url, 'sk-wrong'), model: 'big' }),
  ).rejects.toThrow(/key/);
  const team = await call('setup.finish', {
    connection,
    model: 'big',
    team: starterTeam.map(({ name }) => name),
  });

  expect(team.map(({ name }) => name)).toEqual([
    'default',
    'coder',
    'lead',
    'researcher',
    'reviewer',
    'writer',
  ]);
  expect(addresses(home, 'writer')).toEqual([[model.url, 'sk-right']]);
  const leadsTools = (await call('toolset.list', { profile: 'lead' })).filter(({ enabled }) => enabled);
  expect(leadsTools.flatMap(({ tools }) => tools)).not.toContain('terminal');
  await call('model.test', {
    connection: custom(model.url, { from: 'profile', profile: 'writer' }),
    model: 'small',
  });
  expect(model.requests).toMatchObject([{ key: 'sk-right', model: 'small' }]);
  expect(await call('setup.state', {})).toMatchObject({ needed: false });
});

test("a stored key, or the environment's, is not offered to another address", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-environment');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { home, call } = await openHome();
  expect((await call('setup.state', {})).environmentKeys).toContain('openai');
  await call('model.save', {
    profile,
    connection: { provider: 'openai', key: { from: 'environment' } },
    model: 'm',
  });
  expect(readFileSync(join(home, '.env'), 'utf8')).toBe('OPENAI_API_KEY=sk-environment\n');

  for (const key of [{ from: 'environment' }, { from: 'profile', profile }] as const) {
    const connection = { provider: 'openai', baseUrl: ONE, key };
    await expect(call('model.list', { connection })).rejects.toThrow('never sent to another');
  }
});

test('each server keeps its own key as models are added, reordered and replaced', async () => {
  const { home, call } = await openHome();
  const save = (connection: Connection, slot?: 'fallback') =>
    call('model.save', { profile, connection, model: 'm', slot });
  await save(custom(ONE, 'key-1'));
  await save(custom(TWO, 'key-2'), 'fallback');
  await save(custom(THREE, { from: 'none' }), 'fallback');
  await call('model.moveFallback', { profile, from: 1, to: 0 });
  expect(addresses(home)).toEqual([
    [ONE, 'key-1'],
    [THREE, null],
    [TWO, 'key-2'],
  ]);

  await call('model.moveFallback', { profile, from: 0, to: null });
  await save(custom(THREE, { from: 'none' }));
  expect(addresses(home)).toEqual([
    [THREE, null],
    [TWO, 'key-2'],
  ]);
});

test('a fallback on the same server shares its one secret', async () => {
  const { call } = await openHome();
  await call('model.save', { profile, connection: custom(ONE, 'key-1'), model: 'm' });
  await call('model.save', {
    profile,
    connection: custom(ONE, { from: 'profile', profile }),
    model: 'n',
    slot: 'fallback',
  });
  expect(await call('secret.list', { profile })).toEqual(['CUSTOM_API_KEY']);
});

test('testing a backend says where its shell starts, and an unknown one is refused', async () => {
  const { home, call } = await openHome();
  expect(await call('backend.test', { profile })).toMatchObject({ folder: join(home, 'workspace') });
  await call('config.set', { profile, values: { 'terminal.backend': 'cloud' } });
  await expect(call('backend.test', { profile })).rejects.toThrow('no backend "cloud"');
});

test('a model is not saved over a broken file, and neither is its key', async () => {
  const { home, call } = await openHome();
  await call('model.save', { profile, connection: custom(ONE, 'key-1'), model: 'm' });
  writeFileSync(join(home, 'config.yaml'), 'model: [');
  await expect(call('model.save', { profile, connection: custom(TWO, 'key-2'), model: 'm' })).rejects.toThrow(
    'line 1',
  );
  expect(readFileSync(join(home, '.env'), 'utf8')).toBe('CUSTOM_API_KEY=key-1\n');
});
