// SheetJS holds a whole sheet's XML in memory, whichever rows it is asked for. So it is given an xlsx without the others.
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { CFB } from '@e965/xlsx';
import { checkPackage } from './package.ts';

/** From 1, with both ends. */
export interface Rows {
  first: number;
  last: number;
}

const archives = CFB as {
  utils: { cfb_new(): object; cfb_add(archive: object, name: string, content: Buffer): void };
  write(archive: object, options: { fileType: 'zip'; type: 'buffer' }): Buffer;
};

const SHEET = /^xl\/worksheets\/[^/]+\.xml$/;
const ROW_END = '</row>';

/** Of the row that starts at `at`. NaN for one that does not state it. */
const numberOfRow = (xml: Buffer, at: number): number =>
  Number(/^\s*<row [^>]*?\br="(\d+)"/.exec(xml.toString('latin1', at, at + 500))?.[1]);

/** Many programs state no size for a sheet, or a wrong one. */
const withSize = (xml: Buffer, rows: number): Buffer =>
  Buffer.from(
    xml
      .toString('latin1')
      .replace(/<dimension [^>]*\/>/, '')
      .replace('<sheetData', `<dimension ref="A1:A${rows}"/>$&`),
    'latin1',
  );

/** Leaves out whole stretches of rows as they are unpacked. What stands before and after the rows stays. */
async function sheetWith(content: Readable, { first, last }: Rows): Promise<Buffer> {
  const kept: Buffer[] = [];
  let pending: Buffer[] = [];
  let count = NaN;
  for await (const chunk of content as AsyncIterable<Buffer>) {
    const at = chunk.lastIndexOf(ROW_END);
    if (at < 0) {
      pending.push(chunk);
      continue;
    }
    const stretch = Buffer.concat([...pending, chunk.subarray(0, at + ROW_END.length)]);
    pending = [chunk.subarray(at + ROW_END.length)];
    count = numberOfRow(stretch, stretch.lastIndexOf('<row '));
    // The first stretch begins with no row, so it is always kept.
    const from = numberOfRow(stretch, 0);
    if (from <= first) kept.length = 1;
    if (!(from > last)) kept.push(stretch);
  }
  const xml = Buffer.concat([...kept, ...pending]);
  // The last row's end may have lain across two chunks.
  const tail = Buffer.concat(pending);
  if (tail.includes(ROW_END)) count = numberOfRow(tail, tail.lastIndexOf('<row ', tail.lastIndexOf(ROW_END)));
  return count > 0 ? withSize(xml, count) : xml;
}

/** Checks the package, and gives the names of its parts with a workbook that has at least those rows of each sheet. */
export async function withRows(name: string, bytes: Buffer, rows: Rows): Promise<[parts: string[], Buffer]> {
  const archive = archives.utils.cfb_new();
  const parts = await checkPackage(name, bytes, async (part, content) => {
    if (!/^(xl\/(?!media\/)|_rels\/|docProps\/|\[Content_Types\]).*[^/]$/.test(part)) return;
    archives.utils.cfb_add(
      archive,
      part,
      await (SHEET.test(part) ? sheetWith(content, rows) : buffer(content)),
    );
  });
  const isXlsx = parts.some((part) => SHEET.test(part));
  return [parts, isXlsx ? archives.write(archive, { fileType: 'zip', type: 'buffer' }) : bytes];
}
