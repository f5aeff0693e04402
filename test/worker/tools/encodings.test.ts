import { readFileSync, writeFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { failure, toolBench } from '#test/support/tools.ts';

const RUSSIAN = 'имя,город\nИван,Москва\nОльга,Казань\n';
const CHINESE = '姓名,城市\n张三,北京\n李四,上海\n';
const DAMAGED = Buffer.concat([Buffer.from(`\uFEFF${CHINESE}`), Buffer.from('bad \xff byte\n', 'latin1')]);

async function benchWith(bytes: Buffer) {
  const bench = await toolBench();
  writeFileSync(bench.at('table'), bytes);
  const use = (name: string, args = {}) => bench.tool(name, { path: 'table', ...args });
  return { ...bench, use, stored: () => readFileSync(bench.at('table')) };
}

test.each([
  ['windows-1251', RUSSIAN, 'Москва', 'Тверь'],
  ['gbk', CHINESE, '北京', '广州'],
  ['utf-16be', `\uFEFF${CHINESE}`, '北京', '广州'],
  ['utf-8', `\uFEFF${CHINESE}`, '北京', '广州'],
])('a file in %s is read, patched and overwritten in that encoding', async (encoding, text, city, other) => {
  const { use, sh, stored } = await benchWith(iconv.encode(text, encoding));
  const plain = text.replace('\uFEFF', '');
  const line = plain.split('\n')[1]!;
  expect((await use('read_file')).text).toContain(`2\t${line}\n`);
  expect(await sh('cat table')).toContain(line);

  await use('patch', { old_string: city, new_string: other });
  expect(stored()).toEqual(iconv.encode(text.replace(city, other), encoding));
  await use('write_file', { content: plain });
  expect(stored()).toEqual(iconv.encode(text, encoding));
});

test('text that the file’s encoding cannot hold is refused by name', async () => {
  const before = iconv.encode(RUSSIAN, 'windows-1251');
  const { use, stored } = await benchWith(before);
  const refusal = failure(/is in windows-1251, which has no "北".*iconv/);
  expect(await use('patch', { old_string: 'Москва', new_string: '北京' })).toMatchObject(refusal);
  expect(await use('write_file', { content: '北京' })).toMatchObject(refusal);
  expect(stored()).toEqual(before);
});

test('text that cannot be decoded is named as such, and no replacement character is written over it', async () => {
  const { use, stored } = await benchWith(DAMAGED);
  expect((await use('read_file')).text).toMatch(/张三.*bad \uFFFD byte\n\[.*cannot be decoded/s);
  const refusal = failure(/cannot be decoded/);
  expect(await use('patch', { old_string: 'bad', new_string: 'good' })).toMatchObject(refusal);
  expect(await use('write_file', { content: DAMAGED.toString() })).toMatchObject(refusal);
  expect(stored()).toEqual(DAMAGED);
});

test('UTF-8 with a stray byte is not taken for UTF-8, and a patch leaves its other bytes alone', async () => {
  const mixed = (word: string) =>
    Buffer.concat([Buffer.from(`José ${word} `), Buffer.from('caf\xe9\n', 'latin1')]);
  const { use, stored } = await benchWith(mixed('old'));
  expect((await use('read_file')).text).toContain('[Not UTF-8: read as ');
  await use('patch', { old_string: 'old', new_string: 'new' });
  expect(stored()).toEqual(mixed('new'));
});

test('a search says what it could not read', async () => {
  const { use } = await benchWith(iconv.encode(RUSSIAN, 'windows-1251'));
  expect((await use('search_files', { pattern: ',' })).text).toMatch(/table:3:.*\n\[.*not UTF-8/);
  expect((await use('search_files', { pattern: 'Иван' })).text).toContain('matches only ASCII');
});

test('both ends of a long output in another encoding are decoded', async () => {
  const { sh } = await benchWith(iconv.encode(RUSSIAN.repeat(2000), 'windows-1251'));
  expect(await sh('cat table')).toMatch(/^имя,город\n[^\uFFFD]+left out[^\uFFFD]+Казань$/);
});

test('patches of one file by several conversations at once all stay', async () => {
  const { conversation, stored } = await benchWith(Buffer.from('a b c d'));
  const edit = (old_string: string) =>
    conversation().tool('patch', { path: 'table', old_string, new_string: old_string.toUpperCase() });
  await Promise.all(['a', 'b', 'c', 'd'].map(edit));
  expect(stored().toString()).toBe('A B C D');
});
