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

export const storedFormula = (typed: string): string =>
  typed
    .replace(/^=/, '')
    .replaceAll(CALL, (whole, name?: string) => (name ? storedName(name.toUpperCase()) : whole));
