// What the sample documents say, as flat OpenDocument, which LibreOffice saves in each real format.
import { createCanvas } from '@napi-rs/canvas';

const OASIS = 'urn:oasis:names:tc:opendocument:xmlns';
const NAMESPACES = Object.entries({
  office: `${OASIS}:office:1.0`,
  text: `${OASIS}:text:1.0`,
  table: `${OASIS}:table:1.0`,
  style: `${OASIS}:style:1.0`,
  draw: `${OASIS}:drawing:1.0`,
  presentation: `${OASIS}:presentation:1.0`,
  number: `${OASIS}:datastyle:1.0`,
  script: `${OASIS}:script:1.0`,
  of: `${OASIS}:of:1.2`,
  fo: `${OASIS}:xsl-fo-compatible:1.0`,
  svg: `${OASIS}:svg-compatible:1.0`,
  dc: 'http://purl.org/dc/elements/1.1/',
  xlink: 'http://www.w3.org/1999/xlink',
  ooo: 'http://openoffice.org/2004/office',
}).map(([prefix, name]) => `xmlns:${prefix}="${name}"`);

export const flat = (kind: 'text' | 'spreadsheet' | 'presentation', body: string, head = ''): string =>
  `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${NAMESPACES.join(' ')} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${kind}">
${head}<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;

/** Red on the left and blue on the right. */
export function picture(width: number, height: number, format: 'png' | 'jpeg' = 'png'): Buffer {
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  for (const [half, colour] of ['red', 'blue'].entries()) {
    context.fillStyle = colour;
    context.fillRect((half * width) / 2, 0, width / 2, height);
  }
  return format === 'png' ? canvas.toBuffer('image/png') : canvas.toBuffer('image/jpeg');
}

const p = (text: string): string => `<text:p>${text}</text:p>`;
const cell = (text: string, more = ''): string =>
  `<table:table-cell office:value-type="string" ${more}>${p(text)}</table:table-cell>`;
const typed = (attributes: string): string => `<table:table-cell ${attributes}/>`;
const number = (value: number, more = ''): string =>
  typed(`office:value-type="float" office:value="${value}" ${more}`);
const date = (value: string, style: string): string =>
  typed(`office:value-type="date" office:date-value="${value}" table:style-name="${style}"`);
const EMPTY = '<table:table-cell/>';
const COVERED = '<table:covered-table-cell/>';
const row = (...cells: string[]): string => `<table:table-row>${cells.join('')}</table:table-row>`;
const table = (name: string, columns: number, rows: string[], more = ''): string =>
  `<table:table table:name="${name}" ${more}><table:table-column table:number-columns-repeated="${columns}"/>${rows.join('')}</table:table>`;
const image = (title: string): string =>
  `<draw:frame text:anchor-type="as-char" svg:width="8cm" svg:height="4cm"><draw:image><office:binary-data>${picture(200, 100).toString('base64')}</office:binary-data></draw:image><svg:title>${title}</svg:title><svg:desc>${title}</svg:desc></draw:frame>`;
const BY = '<dc:creator>Editor</dc:creator><dc:date>2024-01-01T00:00:00</dc:date>';
const change = (id: string, kind: string, text = ''): string =>
  `<text:changed-region text:id="${id}"><text:${kind}><office:change-info>${BY}</office:change-info>${text}</text:${kind}></text:changed-region>`;
const NEW_PAGE =
  '<style:style style:name="new" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/></style:style>';
const SPANS = Object.entries({
  up: 'style:text-position="super 58%"',
  down: 'style:text-position="sub 58%"',
  struck: 'style:text-line-through-style="solid"',
}).map(
  ([name, look]) =>
    `<style:style style:name="${name}" style:family="text"><style:text-properties ${look}/></style:style>`,
);
const span = (style: string, text: string): string =>
  `<text:span text:style-name="${style}">${text}</text:span>`;
const onNewPage = (text: string): string => `<text:p text:style-name="new">${text}</text:p>`;

/** Its second page is only a picture, as a scan is. */
export const report = flat(
  'text',
  [
    `<text:tracked-changes>${change('out', 'deletion', p('thirty'))}${change('in', 'insertion')}</text:tracked-changes>`,
    '<text:h text:style-name="Heading_20_1" text:outline-level="1">Quarterly report 季度报告</text:h>',
    p(
      `Sales rose.<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body>${p('Before tax 税前')}</text:note-body></text:note> 销售额增长了。`,
    ),
    p(
      'Pay within <text:change text:change-id="out"/><text:change-start text:change-id="in"/>sixty<text:change-end text:change-id="in"/> days.',
    ),
    p(
      `See <text:a xlink:href="https://example.com/terms">the terms</text:a>.<office:annotation>${BY}${p('Ask legal')}</office:annotation>`,
    ),
    p(
      `Take 10${span('up', '3')} ml of H${span('down', '2')}O, ${span('struck', 'not tea')} by May 1${span('up', 'st')}.`,
    ),
    `<text:list text:style-name="steps">${['Order', 'Ship'].map((it) => `<text:list-item>${p(it)}</text:list-item>`).join('')}</text:list>`,
    table('Sales', 3, [
      row(cell('Region'), cell('Q1'), cell('Q2')),
      row(cell('华东', 'table:number-rows-spanned="2"'), EMPTY, cell('120')),
      row(COVERED, cell('7'), cell('8')),
      row(cell('Total', 'table:number-columns-spanned="2"'), COVERED, cell('a|b')),
    ]),
    onNewPage(image('Sales chart')),
    onNewPage('The end 完'),
  ].join(''),
  `<office:styles><style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph" style:default-outline-level="1"><style:text-properties fo:font-size="18pt"/></style:style></office:styles>
<office:automatic-styles>${NEW_PAGE}${SPANS.join('')}<text:list-style style:name="steps"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/></text:list-style>
<style:page-layout style:name="page"/></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page"/></office:master-styles>`,
);

const numbered = (tag: string, level: number, format: string, more = ''): string =>
  `<text:${tag} text:level="${level}" style:num-format="${format}" ${more}/>`;
const heading = (level: number, text: string): string =>
  `<text:h text:style-name="Heading_20_${level}" text:outline-level="${level}">${text}</text:h>`;
const list = (style: string, ...items: string[]): string =>
  `<text:list text:style-name="${style}">${items.map((it) => `<text:list-item>${p(it)}</text:list-item>`).join('')}</text:list>`;

/** No number is in its text. The last paragraph has a style with numbers, and has switched them off. */
export const contract = flat(
  'text',
  [
    heading(1, 'Goods'),
    heading(2, 'Quality'),
    heading(2, 'Delivery'),
    list('letters', 'by sea', 'by air'),
    heading(1, 'Payment'),
    heading(2, 'Term'),
    list('articles', ...Array<string>(11).fill('义务')),
    '<text:p text:style-name="Clause">Signed</text:p>',
  ].join(''),
  `<office:styles>${[1, 2].map((it) => `<style:style style:name="Heading_20_${it}" style:display-name="Heading ${it}" style:family="paragraph" style:default-outline-level="${it}"/>`).join('')}
<style:style style:name="Clause" style:family="paragraph" style:list-style-name="letters"/>
<text:list-style style:name="letters">${numbered('list-level-style-number', 1, 'a', 'style:num-prefix="(" style:num-suffix=")"')}</text:list-style>
<text:list-style style:name="articles">${numbered('list-level-style-number', 1, '一, 二, 三, ...', 'style:num-prefix="第" style:num-suffix="条"')}</text:list-style>
<text:outline-style style:name="Outline">${numbered('outline-level-style', 1, 'I')}${numbered('outline-level-style', 2, '1', 'text:display-levels="2"')}</text:outline-style></office:styles>`,
);

const format = (name: string, kind: string, parts: string): string =>
  `<number:${kind}-style style:name="${name}-format">${parts}</number:${kind}-style><style:style style:name="${name}" style:family="table-cell" style:data-style-name="${name}-format"/>`;
const DAY =
  '<number:day/><number:text>/</number:text><number:month/><number:text>/</number:text><number:year/>';
const CLOCK = '<number:hours/><number:text>:</number:text><number:minutes number:style="long"/>';
const CELL_STYLES = `<office:automatic-styles>
${format('day', 'date', DAY)}${format('moment', 'date', `${DAY}<number:text> </number:text>${CLOCK}`)}${format('clock', 'time', CLOCK)}
${format('share', 'percentage', '<number:number number:decimal-places="0" number:min-integer-digits="1"/><number:text>%</number:text>')}
<style:style style:name="hidden" style:family="table"><style:table-properties table:display="false"/></style:style></office:automatic-styles>`;

export const accounts = flat(
  'spreadsheet',
  table('销售', 4, [
    row(cell('Sales 2024', 'table:number-columns-spanned="2"'), COVERED),
    row(cell('Item'), cell('Code'), cell('Amount'), cell('When')),
    row(cell('茶'), cell('007'), number(1234.5), date('2024-02-01', 'day')),
    row(cell('Coffee'), EMPTY, number(0.1), date('2024-03-10T02:30:00', 'moment')),
    row(EMPTY),
    row(
      cell('Total'),
      typed('office:value-type="percentage" office:value="0.125" table:style-name="share"'),
      typed('table:formula="of:=SUM([.C3:.C4])"'),
      typed('office:value-type="time" office:time-value="PT09H15M00S" table:style-name="clock"'),
    ),
    row(
      `<table:table-cell office:value-type="string"><office:annotation>${p('Check this')}</office:annotation>${p('Ratio')}</table:table-cell>`,
      typed('table:formula="of:=1/0"'),
    ),
  ]) + table('Rates', 1, [row(cell('Secret rate'))], 'table:style-name="hidden"'),
  CELL_STYLES,
);

/** As Excel for the Mac once counted days. */
export const from1904 = flat(
  'spreadsheet',
  `<table:calculation-settings><table:null-date table:date-value="1904-01-01"/></table:calculation-settings>${table('Days', 1, [row(date('2024-02-01', 'day'))])}`,
  CELL_STYLES,
);

const frame = (kind: string, top: number, content: string): string =>
  `<draw:frame presentation:class="${kind}" svg:x="2cm" svg:y="${top}cm" svg:width="20cm" svg:height="3cm"><draw:text-box>${content}</draw:text-box></draw:frame>`;

export const deck = flat(
  'presentation',
  `<draw:page>${frame('title', 1, p('Launch plan 发布计划'))}${frame('outline', 5, p('Ship in May'))}
<presentation:notes>${frame('notes', 14, p('Mention the budget 预算'))}</presentation:notes></draw:page>
<draw:page>${frame('title', 1, p('Owners'))}<draw:frame svg:x="2cm" svg:y="6cm" svg:width="20cm" svg:height="3cm">${table('Owners', 2, [row(cell('Area'), cell('Team')), row(cell('Web'), cell('前端'))])}</draw:frame></draw:page>`,
);

const counted = (count: number, each: (position: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => each(index + 1));

export const book = (pages: number): string =>
  flat(
    'text',
    counted(pages, (page) =>
      onNewPage(`Chapter ${page}. ${'The quick brown fox jumps over the lazy dog. 敏捷的狐狸。'.repeat(40)}`),
    ).join(''),
    `<office:automatic-styles>${NEW_PAGE}</office:automatic-styles>`,
  );

export const ledger = (rows: number): string =>
  flat(
    'spreadsheet',
    table(
      'Ledger',
      12,
      counted(rows, (at) =>
        row(
          number(at),
          cell(`Order ${at}`),
          cell(`客户 ${at % 500}`),
          date('2024-02-01', 'day'),
          number(at / 4),
          ...[7, 11, 13, 17, 19, 23, 29].map((it) => number((at % it) + at / 100)),
        ),
      ),
    ),
    CELL_STYLES,
  );

/** Its font is only named. */
export const BARE_PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 35>> stream
BT /F 24 Tf 20 40 Td (Invoice) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`;

/** `picture(64, 32)`, as libheif's `heif-enc` saved it. */
export const HEIC = Buffer.from(
  'AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAvxtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAAAA5waXRtAAAAAAACAAAAGGlkYXQAAAAAAEAAIAAAAAAAQAAgAAAAYGlsb2MBAAAAREAABAABAAAAAAAAAyAAAQAAAAAAAAAlAAIAAQAAAAAAAAABAAAAAAAAAAgAAwAAAAAAAANFAAEAAAAAAAAAEgAEAAEAAAAAAAAAAQAAAAgAAAAIAAAAYmlpbmYAAAAAAAQAAAAVaW5mZQIAAAEAAQAAaHZjMQAAAAAVaW5mZQIAAAAAAgAAZ3JpZAAAAAAVaW5mZQIAAAEAAwAAaHZjMQAAAAAVaW5mZQIAAAAABAAAZ3JpZAAAAAGxaXBycAAAAYRpcGNvAAAAdmh2Y0MBA3AAAAAAAAAAAAAe8AD8/fj4AAAPAyAAAQAYQAEMAf//A3AAAAMAkAAAAwAAAwAeugJAIQABACpCAQEDcAAAAwCQAAADAAADAB6gIIEFlurkprm4EBAwIAAAAwAgAAADACEiAAEABkQBwXPAiQAAABRpc3BlAAAAAAAAAEAAAABAAAAAFGlzcGUAAAAAAAAAQAAAACAAAAAQcGl4aQAAAAADCAgIAAAAcWh2Y0MBBAgAAAAAAAAAAAAe8AD8/Pj4AAAPAyAAAQAXQAEMAf//BAgAAAMAn/gAAAMAAB66AkAhAAEAJkIBAQQIAAADAJ/4AAADAAAewIIEFlurkprmwIAAAAMAgAAAAwCEIgABAAZEAcFzwIkAAAAUaXNwZQAAAAAAAABAAAAAQAAAABRpc3BlAAAAAAAAAEAAAAAgAAAADnBpeGkAAAAAAQgAAAAnYXV4QwAAAAB1cm46bXBlZzpoZXZjOjIwMTU6YXV4aWQ6MQAAAAAlaXBtYQAAAAAAAAAEAAECgQIAAgIDhAADAoUGAAQDB4iJAAAANmlyZWYAAAAAAAAADmRpbWcAAgABAAEAAAAOZGltZwAEAAEAAwAAAA5hdXhsAAQAAQACAAAAP21kYXQAAAAhKAGvGYDvSaW//+KGH/mta/6/shf/8vEnfiR6f9bkQ21vAAAADigBrjPFMkvkfu4pL2E4',
  'base64',
);
