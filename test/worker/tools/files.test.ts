import { chmodSync, mkdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { failure, toolBench } from '#test/support/tools.ts';

test('files are written with their folders and read in numbered pages', async () => {
  const { tool, at } = await toolBench();
  const path = `it's $(here)/-notes 汉.txt`;
  expect(await tool('write_file', { path, content: 'one\ntwo\nthree\n' })).toMatchObject({
    text: `Created ${at(path)} (14 bytes).`,
    display: { kind: 'diff', patch: expect.stringContaining('+three') },
  });
  expect((await tool('read_file', { path, offset: 2, limit: 1 })).text).toBe(
    '2\ttwo\n[Lines 2-2 of 3. Go on with offset 3.]',
  );
  expect(await tool('read_file', { path, offset: 9 })).toMatchObject(failure(/ends at line 3/));
  expect((await tool('read_file', { path: '.' })).text).toContain("it's $(here)/");

  writeFileSync(at('saved.txt'), '\uFEFFone\r\ntwo\r\n');
  expect((await tool('read_file', { path: 'saved.txt' })).text).toBe('1\tone\n2\ttwo');
  expect(await tool('write_file', { path: '.', content: '' })).toMatchObject(failure(/is a folder/));
  expect(await tool('read_file', { path: 'none' })).toMatchObject(failure(/There is no file/));
});

test('binary, huge and endless files get a short answer, and are never patched', async () => {
  const { tool, sh, at } = await toolBench();
  writeFileSync(at('blob'), Buffer.from([1, 0, 2]));
  // Outside the workspace, where undo would keep a copy of it.
  const huge = join(temporaryFolder(), 'huge');
  writeFileSync(huge, 'a line\n'.repeat(2000));
  truncateSync(huge, 3 * 1024 ** 3);
  writeFileSync(at('wide'), 'x'.repeat(1_000_000));
  await sh('mkfifo pipe');
  const read = async (path: string) => (await tool('read_file', { path })).text;
  const patch = (path: string) => tool('patch', { path, old_string: 'a', new_string: 'b' });

  expect(await read('blob')).toMatch(/is a binary file of 3 bytes/);
  expect(await read(huge)).toMatch(/^1\ta line\n.*\n50\ta line\n\[\S+ has 3221225472 bytes.*\]$/s);
  expect(await read('wide')).toMatch(/^1\tx{2000} \[… 998000 more characters\]$/);
  expect(await read('pipe')).toMatch(/is a pipe, socket or device/);
  expect(await patch(huge)).toMatchObject(failure(/is over 8 MiB/));
  expect(await patch('blob')).toMatchObject(failure(/is a binary file/));
});

test('a patch keeps the BOM, the mode and each line’s ending', async () => {
  const { tool, at } = await toolBench();
  const cases = [
    ['\uFEFFa\r\nb\r\nc\r\n', 'a\nb', 'x\ny\nz', '\uFEFFx\r\ny\r\nz\r\nc\r\n'],
    ['a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
    ['a\r\nb\nc\r\n', 'b', 'x\ny', 'a\r\nx\ny\nc\r\n'],
    ['a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a\r\nb\r\nc\r\n', '\nb', '', 'a\r\nc\r\n'],
    ['\uFEFFa\n', '\uFEFFa', 'b', '\uFEFFb\n'],
    ['price\n', 'price', "$& $1 $' $$", "$& $1 $' $$\n"],
  ] as const;
  for (const [before, old_string, new_string, after] of cases) {
    writeFileSync(at('file'), before);
    chmodSync(at('file'), 0o750);
    await tool('patch', { path: 'file', old_string, new_string });
    expect(readFileSync(at('file'), 'utf8')).toBe(after);
  }
  expect(statSync(at('file')).mode & 0o777).toBe(0o750);
});

test('a patch that is ambiguous or misses changes nothing, and says where to look', async () => {
  const { tool, at } = await toolBench();
  const before = 'if (a) {\n\tgo();\n}\ngo();\n';
  writeFileSync(at('code'), before);
  const patch = (old_string: string, more = {}) =>
    tool('patch', { path: 'code', old_string, new_string: 'run()', ...more });

  expect(await patch('go()')).toMatchObject(failure(/2 times, at lines 2, 4/));
  expect(await patch('if (a) {\n  go();')).toMatchObject(
    failure(/closest text.*\n1\tif \(a\) \{\n2\t\tgo\(\);$/),
  );
  expect(readFileSync(at('code'), 'utf8')).toBe(before);
  expect((await patch('go()', { replace_all: true })).text).toMatch(/2 places/);
  expect(readFileSync(at('code'), 'utf8')).toBe('if (a) {\n\trun();\n}\nrun();\n');
});

test('a search finds text and names, is bounded, and explains a bad pattern', async () => {
  const { tool, at } = await toolBench();
  mkdirSync(at('src'));
  writeFileSync(at('src/a.ts'), '\uFEFF--needle\r\nhay\r\n');
  writeFileSync(at('b.md'), 'hay\n--needle\n');
  writeFileSync(at('many.log'), 'straw\n'.repeat(100_000));
  const search = async (args: object) => (await tool('search_files', args)).text;

  expect(await search({ pattern: '--needle$' })).toBe('b.md:2:--needle\nsrc/a.ts:1:--needle');
  expect(await search({ pattern: 'hay', file_glob: '*.ts' })).toBe('src/a.ts:2:hay');
  expect(await search({ pattern: 'src/*.ts', target: 'files' })).toBe('src/a.ts');
  expect(await search({ pattern: 'many', target: 'files' })).toBe('many.log');
  expect(await search({ pattern: 'absent' })).toMatch(/^No matches/);
  expect((await search({ pattern: 'straw' })).split('\n').slice(199)).toEqual([
    'many.log:200:straw',
    '[Only 200 results are shown. Narrow the pattern or the path.]',
  ]);
  expect(await tool('search_files', { pattern: '(' })).toMatchObject(failure(/unclosed group/));
});
