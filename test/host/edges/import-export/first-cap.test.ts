import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { openHome } from '#test/support/open-home.ts';
import { hermesHome } from './hermes-home.ts';

const MONEY = { unit: 'cost', limit: 10 };
const TOKENS = { unit: 'tokens', limit: 10_000_000 };

const using = (model: string) => `model: {default: ${model}, base_url: "http://127.0.0.1:9/v1"}\n`;
const hermes = (files: Record<string, string>) => folderWith({ 'SOUL.md': 'Lead.', ...files });

test.each([
  ['a priced model', { 'config.yaml': using('gpt-4o') }, [MONEY]],
  ['a model with no price', { 'config.yaml': using('homemade') }, [TOKENS]],
  ['both', { 'config.yaml': using('gpt-4o'), 'profiles/bo/config.yaml': using('homemade') }, [MONEY, TOKENS]],
  ['no model yet', {}, [MONEY, TOKENS]],
])('a team that moves into a new home with %s gets a cap that holds it', async (_, files, limits) => {
  const { call } = await openHome();
  const folder = hermes(files);
  await call('hermes.preview', { folder });
  expect((await call('budget.state', {})).caps).toEqual([]);
  expect((await call('hermes.import', { folder })).dailyCap).toEqual(limits);
  const { caps, warnings } = await call('budget.state', {});
  expect(caps.toSorted((a, b) => a.limit - b.limit)).toMatchObject(limits);
  expect(warnings).toEqual([]);
});

test('an archive gets the cap too, unless it brings its own or joins a team that has done without', async () => {
  const from = await openHome();
  const setCap = (limit: number | null) =>
    from.call('config.set', { profile: 'default', values: { 'budget.daily_tokens': limit } });
  await from.call('hermes.import', { folder: hermes({ 'config.yaml': using('homemade') }) });
  const file = join(temporaryFolder(), 'team.tar.gz');

  for (const own of [500, null]) {
    await setCap(own);
    await from.call('archive.export', { file, replace: true });
    const { call } = await openHome();
    expect((await call('archive.import', { file })).dailyCap).toEqual(own ? undefined : [TOKENS]);
    expect((await call('budget.state', {})).caps).toMatchObject([{ limit: own ?? TOKENS.limit }]);
  }
  await from.call('archive.import', { file });
  expect((await from.call('budget.state', {})).caps).toEqual([]);
});

test('an import that stops after its model has arrived sets the cap when it is completed', async () => {
  const { home, call } = await openHome();
  const folder = hermesHome();
  writeFileSync(join(home, 'kanban'), 'In the way.');
  await expect(call('hermes.import', { folder })).rejects.toThrow('stopped part-way');
  expect((await call('setup.state', {})).needed).toBe(false);
  rmSync(join(home, 'kanban'));
  expect((await call('hermes.import', { folder })).dailyCap).toContainEqual(TOKENS);
});
