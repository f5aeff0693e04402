import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { commandLine, commandLineWithModel, temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { HERMES_FILES } from '#test/support/hermes.ts';

test('a Hermes home is previewed and imported, and one of its agents is exported and imported again', async () => {
  const { text, json } = commandLine();
  const cwd = folderWith(HERMES_FILES);
  const preview = await text(['import', 'hermes', '--dry-run'], { env: { HERMES_HOME: cwd } });
  expect(preview).toMatch(/^Would import[^]*scout +5 settings, 1 key, 1 skill[^]*Left out[^]*auth\.json/);
  const imported = await text(['import', 'hermes', '.'], { cwd });
  const cap =
    /The team's spending now stops[^]*?10,000,000 tokens a day, on models with no known price .*\n\n/;
  expect(imported).toMatch(cap);
  expect(imported.replace(cap, '')).toBe(preview.replace('Would import', 'Imported'));

  const options = { cwd: temporaryFolder() };
  expect(await text(['profile', 'export', 'scout'], options)).toContain('ZAI_API_KEY');
  expect(await json(['profile', 'import', 'scout.tar.gz', '--name', 'guide'], options)).toMatchObject({
    agents: [{ name: 'guide', from: 'scout', counts: { skills: 1 } }],
  });
});

test('an alias chats and configures as its agent, and never takes the place of another command', async () => {
  const { troupe, model } = await commandLineWithModel(() => 'Hello.');
  const bin = join(temporaryFolder(), "it's bin");
  const alias = (...args: string[]) => ['profile', 'alias', 'ada', '--dir', bin, ...args];
  await troupe.text(['profile', 'create', 'ada']);
  expect(await troupe.text(alias())).toContain(`Add ${bin} to your PATH`);

  const ada = async (...args: string[]) => (await promisify(execFile)(join(bin, 'ada'), args)).stdout;
  await ada('config', 'set', 'model.default', 'of ada');
  expect(readFileSync(join(troupe.home, 'profiles/ada/config.yaml'), 'utf8')).toContain('of ada');
  expect(await ada('chat', '-q', 'Hi')).toContain('Hello.');
  expect(model.requests).toMatchObject([{ model: 'of ada' }]);

  for (const name of ['sh', 'cd'])
    expect(await troupe.refusal(alias('--name', name))).toContain('is another command');
  expect(await troupe.refusal(alias('--dir', join(bin, 'ada')))).toContain('is a file');
  await troupe.text(alias('--remove'));
  expect(existsSync(join(bin, 'ada'))).toBe(false);
});
