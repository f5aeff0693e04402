import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { openHome } from '#test/support/open-home.ts';

const MONEY = { unit: 'cost', limit: 10 };
const TOKENS = { unit: 'tokens', limit: 10_000_000 };

const MODEL = { 'model.default': 'homemade', 'model.base_url': 'http://127.0.0.1:9/v1' };

async function archiveOf(values: Record<string, string | number>, profile?: string): Promise<string> {
  const { call } = await openHome();
  await call('config.set', { profile: 'default', values: { ...MODEL, ...values } });
  const file = join(temporaryFolder(), 'team.tar.gz');
  await call('archive.export', { file, profile });
  return file;
}

test('a team that moves into a new home is told of the default caps', async () => {
  const { call } = await openHome();
  const folder = folderWith({ 'SOUL.md': 'Lead.' });
  expect((await call('hermes.import', { folder })).dailyCap).toEqual([MONEY, TOKENS]);
  expect((await call('budget.state', {})).caps).toMatchObject([MONEY, TOKENS]);
});

test('an archive brings its own cap into a new home, and the other keeps its default', async () => {
  const file = await archiveOf({ 'budget.daily_tokens': 500 });
  const { call } = await openHome();
  expect((await call('archive.import', { file })).dailyCap).toEqual([MONEY]);
  expect((await call('budget.state', {})).caps).toMatchObject([MONEY, { limit: 500 }]);
});

test('another team’s default arrives as an agent without that team’s cap', async () => {
  const file = await archiveOf({ 'budget.daily_cost': 3 }, 'default');
  const { call } = await openHome();
  await call('config.set', { profile: 'default', values: MODEL });
  const { agents } = await call('archive.import', { file, name: 'eve' });
  expect(agents).toMatchObject([{ name: 'eve' }]);
  expect((await call('budget.state', { profile: 'eve' })).caps).toMatchObject([MONEY, TOKENS]);
});
