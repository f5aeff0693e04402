// A cell's format may be all that says whether 128 is in dollars or in yuan.
const TOKEN = /"[^"]*"|\[[^\]]*\]|[\\_*].|General|./gisu;
const DIGIT = /^([0#?]|General)$/i;

function literalOf(token: string): string {
  if (token.startsWith('"')) return token.slice(1, -1);
  if (token.startsWith('[')) return /^\[\$([^-\]]*)/.exec(token)?.[1] ?? '';
  // These two only pad.
  return /^[_*]/.test(token) ? '' : token.replace(/^\\/, '');
}

/** The number, between the currency or the unit that its format shows. */
export function withUnit(number: string, format: string): string {
  const all: string[] = format.match(TOKEN) ?? [];
  const tokens = all.includes(';') ? all.slice(0, all.indexOf(';')) : all;
  const first = tokens.findIndex((token) => DIGIT.test(token));
  const end = tokens.findLastIndex((token) => DIGIT.test(token)) + 1;
  if (first < 0) return number;
  // Such a format shows 12000 as 12K or 1.2万, so its words are no unit of the number itself.
  const isScaled =
    tokens[end] === ',' || tokens.slice(first, end).some((it) => !DIGIT.test(it) && !/^[.,]$/.test(it));
  const unitIn = (part: string[]): string => {
    const text = part.map(literalOf).join('');
    if (isScaled) return /\p{Sc}/u.exec(text)?.[0] ?? '';
    return /[\p{L}\p{Sc}\p{So}]/u.test(text) ? text : '';
  };
  return `${unitIn(tokens.slice(0, first))}${number}${unitIn(tokens.slice(end))}`.trim();
}
