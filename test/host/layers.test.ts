// The linter's rules about the host's layers, tried on a tree that breaks them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';

/** Each problem as `file: message`. */
function lint(files: Record<string, string>): string[] {
  const root = temporaryFolder();
  const rules = { 'layers/import-order': 'error', 'layers/sql-in-state': 'error' };
  const config = { jsPlugins: [resolve('build/lint-layers.js')], categories: { correctness: 'off' }, rules };
  writeFileSync(join(root, '.oxlintrc.json'), JSON.stringify(config));
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, 'electron/host', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const oxlint = resolve('node_modules/oxlint/bin/oxlint');
  // On the system's Node, as in `npm run check`: Electron's cannot load the linter's plugins.
  const { stdout } = spawnSync('node', [oxlint, '--format=json'], { cwd: root, encoding: 'utf8' });
  const { diagnostics } = JSON.parse(stdout) as { diagnostics: { filename: string; message: string }[] };
  return diagnostics
    .map(({ filename, message }) => `${filename.replace('electron/host/', '')}: ${message}`)
    .sort();
}

test('an import may not run upward, however it is written', () => {
  expect(
    lint({
      'runs/a.ts': "import type { Host } from '#host/app/host.ts';",
      'runs/b.ts': "await import('../work/chat/send.ts');",
      'runs/c.ts': "export * from '#host/edges/context.ts';",
      'runs/d.ts': "type Send = typeof import('#host/work/chat/send.ts');",
      'runs/fine.ts': "import '#host/state/board/tasks.ts'; import './run.ts'; import '#shared/board.ts';",
    }),
  ).toEqual(
    ['a', 'b', 'c', 'd'].map((name) => expect.stringContaining(`runs/${name}.ts: runs/. may not import`)),
  );
});

test('two folders of a layer may not import each other', () => {
  expect(
    lint({ 'work/goals/a.ts': "import '../tasks/b.ts';", 'work/tasks/c.ts': "import '../goals/d.ts';" }),
  ).toEqual([expect.stringContaining('work/tasks may not import work/goals')]);
});

test('a new folder has to be given its place', () => {
  expect(lint({ 'work/novel/a.ts': 'export {};' })).toEqual([
    expect.stringContaining('Give work/novel its place'),
  ]);
});

test('SQL stays in state/', () => {
  const query = "db.all('SELECT id FROM tasks'); db.run(`UPDATE ${table} SET a = 1`);";
  expect(lint({ 'state/board/a.ts': query, 'work/tasks/a.ts': query })).toEqual(
    Array(2).fill('work/tasks/a.ts: SQL belongs in a function in state/.'),
  );
});
