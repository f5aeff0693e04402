// Workbooks, of Office and of OpenDocument.
import * as SheetJS from '@e965/xlsx';
import type { CellObject, ParsingOptions, WorkBook, WorkSheet } from '@e965/xlsx';
import { shortened } from '#shared/text.ts';
import type { SheetPreview } from '#shared/workspace.ts';
import { damaged, locked, noSuchPart } from './faults.ts';
import { checkPackage, isOldContainer } from './package.ts';
import { PAGE_CHARACTERS, type Reader } from './reader.ts';
import { type Rows, withRows } from './rows.ts';
import { withUnit } from './units.ts';

const { utils } = SheetJS;
const formats = SheetJS.SSF as {
  is_date(format: string): boolean;
  format(format: string, value: number, options: { date1904: boolean }): string;
};

const ROWS_AT_ONCE = 500;
const PREVIEW = { rows: 500, columns: 100 };
const MOST_MERGES = 50;

type Cell = CellObject | undefined;

interface Sheet {
  name: string;
  hidden: boolean;
  /** Those that were asked for. A row or a cell with nothing in it is a hole. */
  rows: (Cell[] | undefined)[];
  rowCount: number;
  hiddenRows: Set<number>;
  hiddenColumns: Set<number>;
  merges: SheetJS.Range[];
  date1904: boolean;
}

function parse(name: string, bytes: Buffer, options: ParsingOptions): WorkBook {
  try {
    return SheetJS.read(bytes, { dense: true, cellNF: true, cellHTML: false, cellStyles: true, ...options });
  } catch (error) {
    throw /password|encrypt/i.test(String(error)) ? locked(name) : error;
  }
}

/** Their positions, from 0. */
const hiddenIn = (lines: ({ hidden?: boolean } | undefined)[] = []): Set<number> =>
  new Set(lines.flatMap((line, at) => (line?.hidden ? at : [])));

async function open(
  name: string,
  bytes: Buffer,
  rows?: Rows,
): Promise<{ sheets: Sheet[]; drawings: number }> {
  const [parts, needed] = rows ? await withRows(name, bytes, rows) : [await checkPackage(name, bytes), bytes];
  // SheetJS would read any bytes as CSV. Only a .xls is often a table of text in disguise.
  const isText = parts.length === 0 && !isOldContainer(bytes);
  if (isText && !/\.xls$/i.test(name)) throw damaged(name);
  const book = parse(name, needed, { sheetRows: rows?.last, raw: true });
  const sheets = book.SheetNames.map((title, index): Sheet => {
    const sheet: WorkSheet = book.Sheets[title] ?? {};
    const range = (sheet['!fullref'] as string | undefined) ?? sheet['!ref'];
    return {
      name: title,
      hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden),
      rows: (sheet['!data'] as Sheet['rows'] | undefined) ?? [],
      rowCount: range ? utils.decode_range(range).e.r + 1 : 0,
      hiddenRows: hiddenIn(sheet['!rows']),
      hiddenColumns: hiddenIn(sheet['!cols']),
      merges: sheet['!merges'] ?? [],
      date1904: Boolean(book.Workbook?.WBProps?.date1904),
    };
  });
  return { sheets, drawings: parts.filter((part) => /^xl\/(charts\/chart|media\/)[^/]+$/.test(part)).length };
}

/** A date is given in ISO 8601, since 1/2/24 is one day in London and another in New York. */
function numberOf(value: number, format: string, { date1904 }: Sheet): string {
  const codes = format.replaceAll(/"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]/gi, '');
  const exact = (number: number): string => String(Number(number.toPrecision(15)));
  if (codes.includes('%')) return `${exact(value * 100)}%`;
  // An identifier, such as a postcode, whose zeros the format supplies.
  if (/^00+$/.test(codes)) return formats.format(codes, value, { date1904 });
  if (!formats.is_date(format)) return withUnit(exact(value), format);
  if (value < 0) return exact(value);
  const day = Number.isInteger(value) && !/[hs]/i.test(codes) ? 'yyyy-mm-dd' : 'yyyy-mm-dd hh:mm:ss';
  const isTime = !/[dy]/i.test(codes) && /[hs]/i.test(codes);
  return formats.format(isTime ? '[hh]:mm:ss' : day, value, { date1904 });
}

const ERRORS: Record<number, string | undefined> = {
  0: '#NULL!',
  7: '#DIV/0!',
  15: '#VALUE!',
  23: '#REF!',
  29: '#NAME?',
  36: '#NUM!',
  42: '#N/A',
};

/** A file only numbers the built-in formats of Chinese Excel. SheetJS shows a cell in one, and may not name it. */
function formatOf({ z: format, w: shown = '' }: CellObject): string {
  if (format !== undefined) return String(format);
  if (/^\d+\/\d+\/\d+$/.test(shown)) return 'm/d/yy';
  return shown.includes(':') ? 'h:mm:ss' : '';
}

function valueOf(cell: CellObject, sheet: Sheet): string {
  const { t: type, v: value } = cell;
  if (type === 'e') return ERRORS[value as number] ?? '#ERROR';
  if (type === 'z' || value === undefined) return '';
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  return typeof value === 'number' ? numberOf(value, formatOf(cell), sheet) : String(value);
}

function textOf(cell: Cell, sheet: Sheet): string {
  if (!cell) return '';
  // This is how LibreOffice stores a truth value.
  if (cell.f === 'TRUE()' || cell.f === 'FALSE()') return cell.f.slice(0, -2);
  const formula =
    cell.f && `(=${cell.f}${cell.t === 'z' || cell.v === undefined ? ', not calculated yet' : ''})`;
  const link = cell.l && cell.l.Target !== cell.v && `(Link: ${cell.l.Target})`;
  const notes = (cell.c ?? []).map(({ t: note }) => `(Comment: ${note})`);
  const text = [valueOf(cell, sheet), formula, link, ...notes].filter(Boolean).join(' ');
  return text.replaceAll('|', '\\|').replaceAll(/\r?\n/g, '<br>');
}

/** The rows that hold something, each with its number, and without the empty cells at its end. */
function* rowsOf(sheet: Sheet, first = 1): Generator<[number: number, cells: string[]]> {
  for (let number = first; number <= sheet.rows.length; number++) {
    const cells = Array.from(sheet.rows[number - 1] ?? [], (cell) => textOf(cell, sheet));
    cells.length = cells.findLastIndex(Boolean) + 1;
    if (cells.length > 0) yield [number, cells];
  }
}

const tableRow = (cells: string[]): string => `| ${cells.join(' | ')} |`;

const marked = (label: string, isHidden: boolean): string => (isHidden ? `${label} (hidden)` : label);

const titleOf = ({ name, hidden, rowCount }: Sheet): string =>
  `${JSON.stringify(name)} (${hidden ? 'hidden, ' : ''}${rowCount} ${rowCount === 1 ? 'row' : 'rows'})`;

/** Rows `first` to `last` as a Markdown table, or as many of them as there is room for. */
function pageOf(sheet: Sheet, first: number, last: number, room: number): string {
  const rows: string[][] = [];
  let [width, size, next] = [0, 0, last + 1];
  for (const [number, cells] of rowsOf(sheet, first)) {
    const wider = Math.max(width, cells.length);
    size += cells.join('').length + String(number).length;
    // Each cell also has its bars, and the table two rows of headings.
    if (rows.length > 0 && size + (rows.length + 5) * (wider + 2) * 3 > room) next = number;
    if (number >= next) break;
    rows.push([marked(String(number), sheet.hiddenRows.has(number - 1)), ...cells]);
    width = wider;
  }
  const letters = Array.from({ length: width }, (_, column) =>
    marked(utils.encode_col(column), sheet.hiddenColumns.has(column)),
  );
  const table = [['Row', ...letters], Array<string>(width + 1).fill('-'), ...rows].map((cells) =>
    tableRow(Array.from({ length: width + 1 }, (_, column) => cells[column] ?? '')),
  );
  const merges = sheet.merges.filter(({ s, e }) => e.r + 1 >= first && s.r + 1 < next);
  const merged = merges.slice(0, MOST_MERGES).map((range) => utils.encode_range(range));
  const more = `Go on with sheet ${JSON.stringify(sheet.name)} and offset ${next}.`;
  return [
    `## Sheet ${titleOf(sheet)}`,
    ...(rows.length > 0 ? table : ['Nothing is in these rows.']),
    ...(merged.length > 0 ? [`[Merged: ${merged.join(', ')}${merges.length > MOST_MERGES ? '…' : ''}]`] : []),
    ...(next <= sheet.rowCount ? [`[Rows ${first}-${next - 1} of ${sheet.rowCount}. ${more}]`] : []),
  ].join('\n');
}

function previewOf({ name, hidden, rows, rowCount, merges }: Sheet): SheetPreview {
  const shown = (cell: Cell): string => cell?.w ?? (cell?.f ? `=${cell.f}` : String(cell?.v ?? ''));
  return {
    name,
    hidden,
    rows: Array.from(rows.slice(0, PREVIEW.rows), (cells = []) =>
      Array.from(cells.slice(0, PREVIEW.columns), (cell) => ({
        text: shortened(shown(cell), 2000),
        isNumber: cell?.t === 'n',
      })),
    ),
    merges: merges.map(({ s, e }) => ({
      row: s.r,
      column: s.c,
      rows: e.r - s.r + 1,
      columns: e.c - s.c + 1,
    })),
    cut: rowCount > PREVIEW.rows || rows.some((cells = []) => cells.length > PREVIEW.columns),
  };
}

export const sheetsReader: Reader = {
  async read(name, bytes, { offset, limit = ROWS_AT_ONCE, sheet: wanted }) {
    const first = offset || 1;
    const last = first - 1 + limit;
    // One row more shows whether there are more, in a file that does not state its size.
    const { sheets, drawings } = await open(name, bytes, { first, last: last + 1 });
    const titles = `Its sheets: ${sheets.map(titleOf).join(', ')}.`;
    const chosen = wanted ? sheets.find((it) => it.name.toLowerCase() === wanted.toLowerCase()) : sheets[0];
    if (!chosen) throw noSuchPart(`${name} has no sheet ${JSON.stringify(wanted)}. ${titles}`);
    if (first > Math.max(chosen.rowCount, 1))
      throw noSuchPart(`Sheet ${JSON.stringify(chosen.name)} ends at row ${chosen.rowCount}. ${titles}`);
    if (wanted || first > 1) return { text: pageOf(chosen, first, last, PAGE_CHARACTERS) };

    const pages: string[] = [];
    let room = PAGE_CHARACTERS;
    for (const sheet of sheets) {
      if (room < PAGE_CHARACTERS / 10) break;
      const page = pageOf(sheet, first, last, room);
      pages.push(page);
      room -= page.length;
    }
    if (pages.length < sheets.length) pages.push(`[${titles} Read another by giving its name as sheet.]`);
    if (drawings > 0) pages.push(`[It also holds charts or pictures (${drawings}), which are not shown.]`);
    return { text: pages.join('\n\n') };
  },

  async *lines(name, bytes) {
    for (const sheet of (await open(name, bytes)).sheets) {
      for (const [number, cells] of rowsOf(sheet))
        yield [`sheet ${JSON.stringify(sheet.name)} row ${number}`, cells.join(' | ')];
    }
  },

  async preview(name, bytes) {
    const { sheets } = await open(name, bytes, { first: 1, last: PREVIEW.rows + 1 });
    return { kind: 'sheets', sheets: sheets.map(previewOf) };
  },
};
