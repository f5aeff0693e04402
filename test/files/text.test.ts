import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText, encodeText } from '#files/text.ts';

const RUSSIAN = 'имя,город\nИван,Москва\nОльга,Казань\n';
const CHINESE = '姓名,城市\n张三,北京\n李四,上海\n';

test.each([
  ['utf-8', CHINESE],
  ['utf-8', `\uFEFF${CHINESE}`],
  ['utf-16le', `\uFEFF${CHINESE}`],
  ['utf-16be', `\uFEFF${CHINESE}`],
  ['utf-32le', `\uFEFF${CHINESE}`],
  ['utf-16le', 'name,city\nAnn,Oslo\n'],
  ['gbk', CHINESE],
  ['big5', '姓名,城市\n張三,台北\n'],
  ['shift_jis', 'こんにちは、世界\n'],
  ['euc-kr', '안녕하세요 세계\n'],
  ['windows-1251', RUSSIAN],
  ['latin1', 'name,city\nJosé,São Paulo\nRenée,Zürich\n'],
])('%s is read, and written back the same: %j', (encoding, text) => {
  const bytes = iconv.encode(text, encoding);
  const decoded = decodeText(bytes)!;
  expect(decoded.text).toBe(text.replace('\uFEFF', ''));
  expect(encodeText(decoded.text, decoded)).toEqual(bytes);
});

test('the encoding is found after a long start in ASCII', () => {
  const text = 'a,b\n'.repeat(100_000) + RUSSIAN;
  expect(decodeText(iconv.encode(text, 'windows-1251'))?.text.slice(-RUSSIAN.length)).toBe(RUSSIAN);
});

test.each(['utf-8', 'gbk', 'utf-16le'])('a start that ends inside a character of %s drops it', (encoding) => {
  const bytes = iconv.encode(`${encoding === 'gbk' ? '' : '\uFEFF'}${CHINESE}王`, encoding).subarray(0, -1);
  expect(decodeText(bytes, { isCut: true })?.text).toBe(CHINESE);
});

test('binary content is no text', () => {
  expect(decodeText(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))).toBeNull();
});

test('a character that the encoding lacks is not written as another', () => {
  expect(encodeText('Иван 张', { encoding: 'windows-1251', bom: '' })).toBeNull();
});

test('whatever is read as text gives the same bytes back', async () => {
  const property = fc.property(fc.uint8Array({ min: 9, maxLength: 60 }), (array) => {
    const bytes = Buffer.from(array);
    const decoded = decodeText(bytes);
    expect(decoded ? encodeText(decoded.text, decoded) : bytes).toEqual(bytes);
    expect(decoded?.text ?? '').not.toContain('\uFFFD');
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
