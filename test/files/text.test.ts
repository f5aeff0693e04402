import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText, encodeText, exactText } from '#files/text.ts';

const RUSSIAN = 'имя,город\nИван,Москва\nОльга,Казань\n';
const CHINESE = '姓名,城市\n张三,北京\n李四,上海\n';

test.each([
  ['utf-8', CHINESE],
  ['utf-8', `\uFEFF${CHINESE}`],
  ['utf-16le', `\uFEFF${CHINESE}`],
  ['utf-16be', `\uFEFF${CHINESE}`],
  ['gbk', CHINESE],
  ['big5', '姓名,城市\n張三,台北\n'],
  ['shift_jis', 'こんにちは、世界\n'],
  ['euc-kr', '안녕하세요 세계\n'],
  ['windows-1251', RUSSIAN],
  ['latin1', 'name,city\nJosé,São Paulo\nRenée,Zürich\n'],
])('%s is read, and written back the same: %j', (encoding, text) => {
  const bytes = iconv.encode(text, encoding);
  const decoded = decodeText(bytes);
  expect(decoded.text).toBe(text.replace('\uFEFF', ''));
  expect(encodeText(decoded.bom + decoded.text, decoded.encoding)).toEqual(bytes);
});

test.each([
  ['nothing', ''],
  ['one emoji', '😀'],
  ['one word', '北京'],
  ['one accent after much ASCII', `${'the quick fox\n'.repeat(80_000)}é`],
  ['a start like that of a picture', 'BMI,age\n'],
  ['terminal codes', '\x1b[1mok\x1b(B\x1b[m\b\n'],
  ['a tag that names another encoding', '<meta charset="gbk">café'],
  ['a replacement character of its own', 'a \uFFFD b'],
])('UTF-8 is not taken for anything else: %s', (_, text) => {
  expect(exactText(Buffer.from(text))).toEqual({ text, encoding: 'UTF-8', bom: '' });
});

test.each(['utf-8', 'gbk', 'utf-16le'])('a start that ends inside a character of %s drops it', (encoding) => {
  const bytes = iconv.encode(`${encoding === 'gbk' ? '' : '\uFEFF'}${CHINESE}王`, encoding).subarray(0, -1);
  expect(decodeText(bytes, { isCut: true }).text).toBe(CHINESE);
});

test('binary content is no text', () => {
  expect(exactText(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))).toBeNull();
});

test('a character that the encoding lacks is not written as another', () => {
  expect(encodeText('Иван 张', 'windows-1251')).toBeNull();
});

test('whatever is read as text gives the same bytes back', async () => {
  const property = fc.property(fc.uint8Array({ min: 9, maxLength: 60 }), (array) => {
    const bytes = Buffer.from(array);
    const decoded = exactText(bytes);
    expect(decoded ? encodeText(decoded.bom + decoded.text, decoded.encoding) : bytes).toEqual(bytes);
    expect(decoded?.text ?? '').not.toContain('\uFFFD');
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
