import type { Blob } from 'node:buffer';
import type { Stream } from 'node:stream';
import stringWidth from 'string-width';
import writeXlsxFile, { type CellObject, type Feature } from 'write-excel-file/node';
import { sanitizeTextContent } from 'write-excel-file/utility';
import { type CellToWrite, dateOf, type SheetsToWrite } from '#shared/sheets.ts';
import { calculate, type Place } from './calculate.ts';
import { storedFormula, worksOnArrays } from './formulas.ts';

/** In characters. */
const COLUMN_WIDTH = { least: 10, most: 60 };
const MEASURED_ROWS = 200;
const SHEET_NAME = /^(?!')[^\\/?*:[\]]{1,31}(?<!')$/;

function cellOf(given: CellToWrite): CellObject | null {
  if (given === null) return null;
  if (typeof given === 'string') return { value: given, wrap: given.includes('\n') || undefined };
  if (typeof given !== 'object') return { value: given };
  const { format } = given;
  if ('number' in given) return { value: given.number, format };
  if ('formula' in given) return { type: 'Formula', value: storedFormula(given.formula), format };
  return {
    value: dateOf(given.date),
    format: format ?? (given.date.includes('T') ? 'yyyy-mm-dd hh:mm:ss' : 'yyyy-mm-dd'),
  };
}

function widthOf(given: CellToWrite | undefined): number {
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

const FORMULA_CELL = /<c r="([A-Z]+)(\d+)"([^>]*)><f>([^<]*)<\/f>/g;

const numberOfColumn = (letters: string): number =>
  Buffer.from(letters).reduce((number, code) => number * 26 + code - 64, 0);

/** The library writes a formula bare. Excel is still asked to calculate them all for itself. */
function withValues(sheets: SheetsToWrite): Feature<Stream | Buffer | Blob> {
  const values = calculate(sheets);
  const fill = (xml: string, sheet: number): string =>
    xml.replaceAll(FORMULA_CELL, (_, letters: string, row: string, style: string, formula: string) => {
      const value = values.get(String([sheet, Number(row), numberOfColumn(letters)] satisfies Place));
      const array = worksOnArrays(formula) ? ` t="array" ref="${letters}${row}"` : '';
      const [type, stored] = value
        ? [` t="${value.type}"`, `<v>${sanitizeTextContent(value.text)}</v>`]
        : ['', ''];
      return `<c r="${letters}${row}"${style}${type}><f${array}>${formula}</f>${stored}`;
    });
  return {
    files: {
      transform: {
        'xl/worksheets/sheet{id}.xml': {
          transform: (xml, _options, { sheetIndex }) => fill(xml, sheetIndex),
        },
        'xl/workbook.xml': {
          transform: (xml) =>
            values.size > 0 ? xml.replace('<calcPr/>', '<calcPr fullCalcOnLoad="1"/>') : xml,
        },
      },
    },
  };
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
    { features: [withValues(sheets)] },
  ).toBuffer();
}
