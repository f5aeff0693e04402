import stringWidth from 'string-width';
import writeXlsxFile, { type CellObject } from 'write-excel-file/node';
import type { SheetsToWrite } from '#shared/sheets.ts';
import { storedFormula } from './formulas.ts';

type Given = SheetsToWrite[number]['rows'][number][number];

/** In characters. */
const COLUMN_WIDTH = { least: 10, most: 60 };
const MEASURED_ROWS = 200;
const SHEET_NAME = /^(?!')[^\\/?*:[\]]{1,31}(?<!')$/;

function cellOf(given: Given): CellObject | null {
  if (given === null) return null;
  if (typeof given === 'string') return { value: given, wrap: given.includes('\n') || undefined };
  if (typeof given !== 'object') return { value: given };
  const { format } = given;
  if ('number' in given) return { value: given.number, format };
  if ('formula' in given) return { type: 'Formula', value: storedFormula(given.formula), format };
  // A sheet has no time zones, and the library writes a time as it is in UTC.
  const hasTime = given.date.includes('T');
  const value = new Date(hasTime ? given.date.replace(/Z?$/, 'Z') : given.date);
  return { value, format: format ?? (hasTime ? 'yyyy-mm-dd hh:mm:ss' : 'yyyy-mm-dd') };
}

function widthOf(given: Given | undefined): number {
  if (given && typeof given === 'object') return 'date' in given ? given.date.length : COLUMN_WIDTH.least + 4;
  return stringWidth(String(given ?? ''));
}

/** Excel would call the whole file damaged. */
function checkNames(names: string[]): void {
  const bad = names.find(
    (name, at) =>
      !SHEET_NAME.test(name) || names.findIndex((it) => it.toLowerCase() === name.toLowerCase()) < at,
  );
  if (bad === undefined) return;
  throw new Error(
    `A sheet cannot be named ${JSON.stringify(bad)}. Each needs a name of its own, of 1 to 31 characters and without \\ / ? * : [ ].`,
  );
}

export function makeXlsx(sheets: SheetsToWrite): Promise<Buffer> {
  checkNames(sheets.map(({ name }) => name));
  return writeXlsxFile(
    sheets.map(({ name, rows }) => {
      const measured = rows.slice(0, MEASURED_ROWS);
      const columns = Array.from({ length: Math.max(0, ...measured.map((row) => row.length)) }, (_, at) => {
        const widest = Math.max(COLUMN_WIDTH.least, ...measured.map((row) => widthOf(row[at]) + 2));
        return { width: Math.min(widest, COLUMN_WIDTH.most) };
      });
      const hasHeadings = rows.length > 1 && rows[0]?.every((cell) => typeof cell === 'string');
      const data = rows.map((row, at) =>
        row
          .map(cellOf)
          .map((cell) => (hasHeadings && at === 0 ? { ...cell, fontWeight: 'bold' as const } : cell)),
      );
      return { sheet: name, data, columns, stickyRowsCount: hasHeadings ? 1 : undefined };
    }),
  ).toBuffer();
}
