import { expect, test } from 'vitest';
import { commandLine } from '#test/support/cli.ts';
import { folderWith, repositoryWith } from '#test/support/folders.ts';

function shop(): string {
  const { path } = repositoryWith({
    'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
    'package-lock.json': '{}',
    '.gitignore': '.env\n',
  });
  return folderWith({ '.env': 'KEY=1' }, path);
}

test('on a terminal the person confirms what is proposed, and an option is not asked about', async () => {
  const troupe = commandLine();
  const { screen, type, ended } = troupe.onTerminal([
    'project',
    'add',
    shop(),
    '--name',
    'shop',
    '--no-setup',
  ]);
  await expect.poll(screen).toMatch(/proposes:\n +Check: +npm test\n +Copy: +\.env\nUse these\?/);
  type('\r');
  expect(await ended).toBe(0);
  expect(await troupe.json(['project', 'list'])).toMatchObject([
    { setup: null, checks: ['npm test'], copy: ['.env'] },
  ]);
});

test('in a script the commands are taken, and a file of keys is only suggested', async () => {
  const { text, json } = commandLine();
  const said = await text(['project', 'add', '.', '--name', 'shop'], { cwd: shop() });
  expect(said).toMatch(/Set-up: +npm ci\n[^]*troupe project edit shop --copy \.env\n$/);
  expect(await json(['project', 'edit', 'shop', '--no-check', '--merge', 'auto'])).toMatchObject({
    setup: 'npm ci',
    checks: [],
    copy: [],
    merge: 'auto',
  });
  expect(await json(['kanban', 'create', 'Job', '--project', 'shop', '--merge', 'ask'])).toMatchObject({
    project: 'shop',
    mergeMode: 'ask',
  });
});
