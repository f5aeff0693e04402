// Raised and lowered text. Run into its line, 10³ would be read as 103.
const PLAIN = '0123456789+-−()';
const SHIFTED = { up: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾', down: '₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎' };
/** These mean the same on the line. */
const ORDINAL_OR_SIGN = /^\s*(st|nd|rd|th|[®™©*†‡,]*)\s*$/;

export function shifted(text: string, way: keyof typeof SHIFTED): string {
  if (ORDINAL_OR_SIGN.test(text)) return text;
  if (!/^[\d+\-−()\s]+$/.test(text)) return `${way === 'up' ? '^' : '_'}(${text})`;
  return text.replaceAll(/\S/g, (character) => SHIFTED[way].charAt(PLAIN.indexOf(character)));
}
