// A formula as a file has to hold it, which is not quite as a person types it.

/** Excel shows #NAME? for a function from after 2007 that lacks its prefix. Nearly all with a dot are such. */
const NEWER = new Set(
  `ACOT ACOTH AGGREGATE ARABIC ARRAYTOTEXT BASE BITAND BITLSHIFT BITOR BITRSHIFT BITXOR CHOOSECOLS CHOOSEROWS COMBINA
  CONCAT COT COTH CSC CSCH DAYS DECIMAL DROP ENCODEURL EXPAND FORMULATEXT GAMMA GAUSS HSTACK IFNA IFS ISFORMULA
  ISOWEEKNUM MAXIFS MINIFS MUNIT NUMBERVALUE PDURATION PERMUTATIONA PHI RANDARRAY REGEXEXTRACT REGEXREPLACE REGEXTEST RRI
  SEC SECH SEQUENCE SHEET SHEETS SORTBY SWITCH TAKE TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TOCOL TOROW UNICHAR UNICODE
  UNIQUE VALUETOTEXT VSTACK WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR`.split(/\s+/),
);
const OLD_WITH_DOT = ['ERROR.TYPE', 'ISO.CEILING', 'NETWORKDAYS.INTL', 'WORKDAY.INTL'];
/** A text or a sheet's name, which is passed over, or else a function's name. */
const CALL = /"[^"]*"|'[^']*'|(?<![\w.])([a-z][\w.]*)(?=\()/gi;

function storedName(name: string): string {
  if (name === 'LET' || name === 'LAMBDA')
    throw new Error(`Nothing was written. ${name} cannot be used. Give each step a cell of its own.`);
  if (name === 'FILTER' || name === 'SORT') return `_xlfn._xlws.${name}`;
  return NEWER.has(name) || (name.includes('.') && !OLD_WITH_DOT.includes(name)) ? `_xlfn.${name}` : name;
}

/** Without its texts and its sheets' quoted names. */
const bare = (formula: string): string => formula.replaceAll(/"[^"]*"|'[^']*'/g, '_');

export function storedFormula(typed: string): string {
  // Excel would call the whole file damaged.
  if (bare(typed).split('(').length !== bare(typed).split(')').length)
    throw new Error(`Nothing was written. The formula ${typed} is malformed: its brackets do not match.`);
  return typed
    .replace(/^=/, '')
    .replaceAll(CALL, (whole, name?: string) => (name ? storedName(name.toUpperCase()) : whole));
}

export const functionsIn = (formula: string): string[] =>
  [...formula.matchAll(CALL)].flatMap(([, name]) => name?.toUpperCase() ?? []);

const TAKES_RANGES =
  /^((SUM|COUNT|AVERAGE|MIN|MAX)(A|IFS?)?|SUMPRODUCT|SUBTOTAL|[HVX]?LOOKUP|X?MATCH|INDEX|MEDIAN|LARGE|SMALL|TEXTJOIN|NPV|IRR|(STDEV|RANK|PERCENTILE)[.\w]*)$/;
const ONE_RANGE = /^\s*([\p{L}\d_]+!)?[$\w]+:[$\w]+\s*$/u;

interface Call {
  name: string;
  /** Which of its arguments, from 0. */
  at: number;
}

/** What is looked for, and a criterion, is one value. */
function takesRange({ name, at }: Call): boolean {
  if (!TAKES_RANGES.test(name)) return false;
  if (/LOOKUP|MATCH/.test(name)) return at > 0;
  if (/IF$|COUNTIFS/.test(name)) return at % 2 === 0;
  return !name.endsWith('IFS') || at === 0 || at % 2 === 1;
}

/** Unless the file marks it as an array formula, a spreadsheet takes only one cell of each range in A1:A9*B1:B9. */
export function worksOnArrays(formula: string): boolean {
  const tokens = bare(formula)
    .toUpperCase()
    .replaceAll('_XLFN.', '')
    .split(/([(),])/);
  const calls: Call[] = [];
  return tokens.some((token, position) => {
    const call = calls.at(-1) ?? { name: '', at: 0 };
    if (token === '(') calls.push({ name: /[\w.]*$/.exec(tokens[position - 1] ?? '')?.[0] ?? '', at: 0 });
    if (token === ',') call.at++;
    if (token === ')') calls.pop();
    return token.includes(':') && !(ONE_RANGE.test(token) && takesRange(call));
  });
}
