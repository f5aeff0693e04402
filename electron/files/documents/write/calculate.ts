// The values of a new workbook's formulas. Without them a total is blank to a reviewer, and in every preview.
import { initSync, Model } from '@ironcalc/wasm';
import engine from '@ironcalc/wasm/wasm_bg.wasm?url&inline';
import { type CellToWrite, dateOf, type SheetsToWrite } from '#shared/sheets.ts';
import { functionsIn, worksOnArrays } from './formulas.ts';

/** As a cell stores it: a number, a text, a truth value or an error. */
export interface Value {
  type: 'n' | 'str' | 'b' | 'e';
  text: string;
}

/** The sheet counts from 0, the others from 1. */
export type Place = [sheet: number, row: number, column: number];

/** By the engine's numbers, which are those of Excel's TYPE. */
const TYPES: Record<number, Value['type'] | undefined> = { 1: 'n', 2: 'str', 4: 'b', 16: 'e' };
/** The engine gives a number only as it is shown. */
const EVERY_DIGIT = '0.00000000000000E+00';
const DAY_MS = 86_400_000;
const DAYS_TO_1970 = 25_569;

/** The engine's own errors, which no file can hold. */
const FAULTS: Record<string, string | undefined> = {
  '#ERROR!': 'is malformed, or uses one that is',
  '#CIRC!': 'depends on itself, or uses one that does',
  '#SPILL!': 'gives several cells. Write one formula for each',
};

const formulaOf = (cell: CellToWrite): string | undefined =>
  cell && typeof cell === 'object' && 'formula' in cell ? cell.formula.replace(/^=/, '') : undefined;

/** As a person would type it. */
function inputOf(cell: NonNullable<CellToWrite>): string {
  if (typeof cell === 'string') return `'${cell}`;
  if (typeof cell !== 'object') return String(cell);
  if ('date' in cell) return String(dateOf(cell.date).getTime() / DAY_MS + DAYS_TO_1970);
  return 'number' in cell ? String(cell.number) : `=${formulaOf(cell)}`;
}

const newModel = (): Model => new Model('', 'en', Intl.DateTimeFormat().resolvedOptions().timeZone, 'en');

function isKnown(name: string): boolean {
  const model = newModel();
  model.setUserInput(0, 1, 1, `=${name}()`);
  return model.getFormattedCellValue(0, 1, 1) !== '#NAME?';
}

/** In an array formula the engine gets others wrong: it gives LEFT only the first cell of a range. */
const GOOD_ON_ARRAYS = new Set([
  'SUM',
  'SUMPRODUCT',
  'MIN',
  'MAX',
  'IF',
  'INDEX',
  'MATCH',
  'ABS',
  'MONTH',
  'YEAR',
]);

const isBeyondEngine = (formula: string): boolean =>
  worksOnArrays(formula) && !functionsIn(formula).every((name) => GOOD_ON_ARRAYS.has(name));

/** By `String(place)`. None if one is beyond the engine, since any other may depend on that one. */
export function calculate(sheets: SheetsToWrite): Map<string, Value> {
  const cells = sheets.flatMap(({ name, rows }, sheet) =>
    rows.flatMap((line, row) =>
      line.map((cell, column) => ({ name, cell, place: [sheet, row + 1, column + 1] satisfies Place })),
    ),
  );
  const formulas = cells.filter(({ cell }) => formulaOf(cell));
  if (formulas.length === 0) return new Map();
  initSync({ module: Buffer.from(engine.slice(engine.indexOf(',')), 'base64') });
  const texts = formulas.map(({ cell }) => formulaOf(cell) as string);
  if (texts.some(isBeyondEngine) || !new Set(texts.flatMap(functionsIn)).values().every(isKnown))
    return new Map();

  const model = newModel();
  model.pauseEvaluation();
  for (const [at, { name }] of sheets.entries()) {
    if (at > 0) model.newSheet();
    model.renameSheet(at, name);
  }
  for (const { cell, place } of cells) if (cell !== null) model.setUserInput(...place, inputOf(cell));
  model.evaluate();

  const values = new Map<string, Value>();
  for (const { name, cell, place } of formulas) {
    const [sheet, row, column] = place;
    model.updateRangeStyle({ sheet, row, column, width: 1, height: 1 }, 'num_fmt', EVERY_DIGIT);
    const [type = 'e', shown] = [TYPES[model.getCellType(...place)], model.getFormattedCellValue(...place)];
    const spread = model.getCellArrayStructure(...place);
    const spills =
      typeof spread === 'object' && 'DynamicAnchor' in spread && String(spread.DynamicAnchor) !== '1,1';
    const fault = spills ? FAULTS['#SPILL!'] : type === 'e' && FAULTS[shown];
    if (fault)
      throw new Error(
        `Nothing was written. The formula ${formulaOf(cell)} in row ${row} of ${name} ${fault}.`,
      );
    if (type === 'e' && shown === '#N/IMPL!') return new Map();
    const text = type === 'n' ? Number(shown) : type === 'b' ? Number(shown === 'TRUE') : shown;
    values.set(String(place), { type, text: String(text) });
  }
  return values;
}
