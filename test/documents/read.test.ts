// What each format says, converted in this process. tools.test.ts has the way there from an agent.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CFB } from '@e965/xlsx';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { Document, Packer, Paragraph } from 'docx';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { conversions } from '#files/documents/conversions.ts';
import type { Part } from '#shared/documents.ts';
import type { ToolResult } from '#shared/session.ts';
import { lacksOffice } from './support/office.ts';
import { makeSamples } from './support/samples.ts';
import {
  accounts,
  BARE_PDF,
  book,
  contract,
  deck,
  from1904,
  ledger,
  picture,
  report,
} from './support/sources.ts';

async function pixelsOf({ images }: ToolResult) {
  const image = await loadImage(Buffer.from(images![0]!.data, 'base64'));
  const { width, height } = image;
  const context = createCanvas(width, height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const at = (x: number, y: number) => {
    const start = 4 * (Math.floor(y * height) * width + Math.floor(x * width));
    const [red, green, blue] = data.subarray(start, start + 3).map((it) => Number(it > 128));
    return green ? 'white' : red ? 'red' : blue ? 'blue' : 'black';
  };
  return { width, height, at, isBlank: data.every((it) => it === 255) };
}

describe.skipIf(lacksOffice)('files that LibreOffice wrote', () => {
  let folder: string;
  const LOCKED = ['locked.docx', 'locked.odt', 'locked.pdf', 'locked.xlsx', 'locked.ods', 'locked.xls'];
  beforeAll(async () => {
    folder = await makeSamples([
      [report, ['report.docx', 'report.odt', 'report.pdf', 'report.doc', ...LOCKED.slice(0, 3)]],
      [accounts, ['accounts.xlsx', 'accounts.ods', 'accounts.xls', ...LOCKED.slice(3)]],
      [contract, ['contract.docx', 'contract.odt']],
      [from1904, ['1904.xlsx', '1904.ods']],
      [deck, ['deck.pptx', 'deck.odp']],
      [book(40), ['book.pdf', 'book.docx']],
      [ledger(1200), ['ledger.xlsx', 'ledger.ods']],
    ]);
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  const bytesOf = (name: string) => readFileSync(join(folder, name));
  const read = (name: string, part: Part = {}) => conversions.read(name, bytesOf(name), part);
  const textOf = async (name: string, part?: Part) => (await read(name, part)).text;

  test.each(['report.docx', 'report.odt'])(
    '%s keeps its structure, with tracked changes made',
    async (name) => {
      const text = await textOf(name);
      expect(text).toContain('# Quarterly report 季度报告');
      expect(text).toMatch(/Sales rose\.\[\^(\w+)\] 销售额增长了。[^]*\[\^\1\]: Before tax 税前/);
      expect(text).toContain('Pay within sixty days.');
      expect(text).toContain('See [the terms](https://example.com/terms). (Comment by Editor: Ask legal)');
      expect(text).toContain('1. Order\n2. Ship');
      expect(text).toContain('| 华东 |  | 120 |\n|  | 7 | 8 |\n| Total |  | a\\|b |');
    },
  );

  test.each(['report.docx', 'report.odt', 'report.pdf'])(
    '%s keeps what is raised or lowered',
    async (name) => {
      expect(await textOf(name)).toMatch(/Take 10³ ml of H₂O, .* by May 1st\./);
    },
  );

  test('a contract’s clauses have the numbers that Word shows', async () => {
    const text = await textOf('contract.docx');
    expect(text).toContain(
      '# I Goods\n\n## I.1 Quality\n\n## I.2 Delivery\n\n- (a) by sea\n- (b) by air\n\n# II Payment\n\n## II.1 Term',
    );
    expect(text).toMatch(/- 第十条 义务\n- 第十一条 义务\n\nSigned$/);
  });

  test('an odt’s headings have their numbers too', async () => {
    expect((await textOf('contract.odt')).match(/(?<=^#+ )\S+/gm)).toEqual(['I', 'I.1', 'I.2', 'II', 'II.1']);
  });

  test.each(['report.docx', 'report.odt'])('%s shows what is struck out', async (name) => {
    expect(await textOf(name)).toContain('~~not tea~~');
  });

  test.each(['report.docx', 'report.odt'])('a picture in %s is named, and can be seen', async (name) => {
    const image = /!\[Sales chart\]\((.+)\)/.exec(await textOf(name))![1];
    expect((await pixelsOf(await read(name, { image }))).at(0.1, 0.5)).toBe('red');
  });

  test.each(['accounts.xlsx', 'accounts.ods', 'accounts.xls'])('%s keeps its cells', async (name) => {
    expect(await textOf(name)).toContain(`## Sheet "销售" (7 rows)
| Row | A | B | C | D |
| - | - | - | - | - |
| 1 | Sales 2024 |  |  |  |
| 2 | Item | Code | Amount | When |
| 3 | 茶 | 007 | 1234.5 | 2024-02-01 |
| 4 | Coffee |  | 0.1 | 2024-03-10 02:30:00 |
| 6 | Total | 12.5% | 1234.6 (=SUM(C3:C4)) | 09:15:00 |
| 7 | Ratio (Comment: Check this) | #DIV/0! (=1/0) |  |  |
[Merged: A1:B1]

## Sheet "Rates"`);
  });

  test('a hidden sheet is marked', async () => {
    expect(await textOf('accounts.xlsx', { sheet: 'rates' })).toMatch(/^## Sheet "Rates" \(hidden, 1 row\)/);
  });

  test('a sheet that is not there is answered with those that are', () =>
    expect(read('accounts.xlsx', { sheet: 'Q3' })).rejects.toThrow('no sheet "Q3". Its sheets: "销售"'));

  test.each(['1904.xlsx', '1904.ods'])('%s counts its days from 1904', async (name) => {
    expect(await textOf(name)).toContain('| 1 | 2024-02-01 |');
  });

  test('a preview of slides is labelled in the reader’s language', async () => {
    expect(
      await conversions.preview('deck.pptx', readFileSync(join(folder, 'deck.pptx')), 'zh'),
    ).toMatchObject({
      text: expect.stringMatching(/## 幻灯片 1[^]*> \*\*备注：\*\* Mention/),
    });
  });

  test.each(['deck.pptx', 'deck.odp'])('%s has its slides, notes and tables', async (name) => {
    expect(await textOf(name)).toMatch(
      /## Slide 1\s+Launch plan 发布计划\s+Ship in May\s+> \*\*Note:\*\* Mention the budget 预算[^]*## Slide 2[^]*\| Web \| 前端 \|/,
    );
  });

  test('a PDF has its Chinese, and a table keeps its columns', async () => {
    const text = await textOf('report.pdf');
    expect(text).toContain('[Page 1 of 3]\nQuarterly report 季度报告');
    const [head, row] = ['Region', '华东'].map((it) => text.split('\n').find((line) => line.includes(it))!);
    // Each Chinese character is two columns wide.
    expect(row!.indexOf('120') + 2).toBe(head!.indexOf('Q2'));
  });

  test('a scanned page is named, and can be seen', async () => {
    expect(await textOf('report.pdf')).toMatch(/\[Page 2 of 3 has no text: it is a scan.*image: 2/);
    const page = await pixelsOf(await read('report.pdf', { image: '2' }));
    expect([page.height, page.at(0.2, 0.12), page.at(0.4, 0.12)]).toEqual([2000, 'red', 'blue']);
  });

  test.each([
    ['book.pdf', /Chapter (\d+)/g, 40],
    ['book.docx', /Chapter (\d+)/g, 40],
    ['ledger.xlsx', /Order (\d+)/g, 1200],
    ['ledger.ods', /Order (\d+)/g, 1200],
  ])('the pages of %s give all of it, once', async (name, mark, count) => {
    const pages: string[] = [];
    for (let offset = 1; offset; offset = Number(/offset (\d+)\.\]$/.exec(pages.at(-1)!)?.[1]))
      pages.push(await textOf(name, { offset }));
    expect(pages.length).toBeGreaterThan(1);
    expect(Math.max(...pages.map(({ length }) => length))).toBeLessThan(41_000);
    const marks = [...pages.join('').matchAll(mark)].map(([, number]) => Number(number));
    expect(marks).toEqual(Array.from({ length: count }, (_, at) => at + 1));
  });

  test.each(LOCKED)('%s is said to be locked', (name) =>
    expect(read(name)).rejects.toThrow(`${name} is locked with a password`),
  );

  test.each(['report.doc', 'renamed.docx'])('%s is said to be in the old format', (name) =>
    expect(conversions.read(name, bytesOf('report.doc'), {})).rejects.toThrow('Save it as .docx or PDF'),
  );

  test.each(['report.docx', 'report.pdf', 'accounts.xlsx', 'deck.odp'])('half of %s is damaged', (name) =>
    expect(conversions.read(name, bytesOf(name).subarray(0, 3000), {})).rejects.toThrow(`${name} is damaged`),
  );

  test.each([
    [2 ** 30, 'unpacks to more than 250 MB'],
    [10, 'is damaged'],
  ])('an archive that claims %i bytes for a part is not unpacked', (size, answer) => {
    const bytes = bytesOf('ledger.xlsx');
    // The archive's directory has a part's size 22 bytes before its name.
    bytes.writeUInt32LE(size, bytes.lastIndexOf('xl/worksheets/sheet1.xml') - 22);
    return expect(conversions.read('bomb.xlsx', bytes, {})).rejects.toThrow(answer);
  });
});

test('a PDF page whose font is not in the file is still drawn', async () => {
  const page = await conversions.read('a.pdf', Buffer.from(BARE_PDF), { image: '1' });
  expect((await pixelsOf(page)).isBlank).toBe(false);
});

test('a date in one of Chinese Excel’s built-in formats is a date', async () => {
  const day = { date: '2025-12-09', format: 'yyyy-mm-dd' };
  const zip = CFB.read(await conversions.makeXlsx('', [{ name: 'Days', rows: [[day, day]] }]), {
    type: 'buffer',
  });
  const styles = CFB.find(zip, '/xl/styles.xml');
  const xml = String(Buffer.from(styles.content)).replace(/<numFmts.*<\/numFmts>/, '');
  CFB.utils.cfb_add(
    zip,
    '/xl/styles.xml',
    Buffer.from(xml.replaceAll(/numFmtId="[1-9]\d*"/g, 'numFmtId="31"')),
  );
  const { text } = await conversions.read(
    'days.xlsx',
    CFB.write(zip, { fileType: 'zip', type: 'buffer' }),
    {},
  );
  expect(text).toContain('| 1 | 2025-12-09 | 2025-12-09 |');
});

test.each([
  ['[$¥-804]#,##0.00;[RED]\\-[$¥-804]#,##0.00', '¥12000'],
  ['_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', '$12000'],
  ['#,##0.00\\ [$€-407]', '12000 €'],
  ['0.0" kg"', '12000 kg'],
  ['General"元"', '12000元'],
  ['$#,##0,"K"', '$12000'],
  ['0"."0000"万"', '12000'],
  ['0.00E+00', '12000'],
  ['#,##0_);(#,##0)', '12000'],
])('a number in the format %s is read as %s', async (format, expected) => {
  const bytes = await conversions.makeXlsx('', [{ name: 'A', rows: [[{ number: 12_000, format }]] }]);
  expect((await conversions.read('a.xlsx', bytes, {})).text).toContain(`| 1 | ${expected} |`);
});

test('a heading of Chinese Word, whose style’s id is a digit, is a heading', async () => {
  const styles = { paragraphStyles: [{ id: '2', name: 'heading 2' }] };
  const sections = [{ children: [new Paragraph({ text: '范围', style: '2' })] }];
  const bytes = await Packer.toBuffer(new Document({ styles, sections }));
  expect((await conversions.read('a.docx', bytes, {})).text).toBe('## 范围');
});

test('any page of a long sheet has its own rows', async () => {
  const rows = Array.from({ length: 5000 }, (_, at) => [at + 1, `Order ${at + 1}`]);
  const bytes = await conversions.makeXlsx('', [{ name: 'Long', rows }]);
  for (const offset of [1, 700, 4501]) {
    const { text } = await conversions.read('long.xlsx', bytes, { offset });
    const expected = rows
      .slice(offset - 1, offset + 499)
      .map(([at, order]) => `| ${at} | ${at} | ${order} |`);
    expect(text.match(/^\| \d.*/gm)).toEqual(expected);
    expect(text).toContain('(5000 rows)');
    expect(text.includes(`offset ${offset + 500}.`)).toBe(offset < 4501);
  }
});

test('a notebook has its cells and outputs, and no Base64', async () => {
  const outputs = [{ text: ['3\n'] }, { data: { 'image/png': picture(20, 10).toString('base64') } }];
  const cells = [
    { cell_type: 'markdown', source: '# 分析' },
    { cell_type: 'code', source: ['x = 1\n', 'print(x + 2)'], outputs },
  ];
  const { text } = await conversions.read('a.ipynb', Buffer.from(JSON.stringify({ cells })), {});
  expect(text).toContain(
    '# 分析\n\n**Cell 2**\n\n```\nx = 1\nprint(x + 2)\n```\n\n```output\n3\n```\n\n![Output](output1.png)',
  );
});

test('a photo is turned upright, and scaled to fit', async () => {
  const photo = picture(4000, 1000, 'jpeg');
  const turnRight = Buffer.from(
    'ffe100224578696600004d4d002a00000008000101120003000000010006000000000000',
    'hex',
  );
  const turned = Buffer.concat([photo.subarray(0, 2), turnRight, photo.subarray(2)]);
  const { width, height, at } = await pixelsOf(await conversions.read('a.JPG', turned, {}));
  expect([width, height, at(0.5, 0.1), at(0.5, 0.9)]).toEqual([500, 2000, 'red', 'blue']);
});

test('an image of too many pixels is refused before it is decoded', () => {
  const bytes = picture(10, 10);
  for (const side of [16, 20]) bytes.writeUInt32BE(50_000, side);
  return expect(conversions.read('a.png', bytes, {})).rejects.toThrow('is 50000×50000');
});
