// A list's number, in each of the formats that Word names.
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const HAN = '〇一二三四五六七八九';

function roman(number: number): string {
  const [letters = '', worth = 0] = ROMAN.find(([, it]) => it <= number) ?? [];
  return letters && letters + roman(number - worth);
}

/** After z come aa and bb. */
const letter = (number: number): string =>
  String.fromCodePoint(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));

function chinese(number: number): string {
  const [hundreds, tens, ones] = [100, 10, 1].map((it) => Math.floor(number / it) % 10) as [
    number,
    number,
    number,
  ];
  const last = ones > 0 ? HAN.charAt(ones) : '';
  if (number < 20) return `${tens > 0 ? '十' : ''}${last}`;
  const middle = tens > 0 ? `${HAN.charAt(tens)}十` : last && '零';
  return `${hundreds > 0 ? `${HAN.charAt(hundreds)}百` : ''}${middle}${last}`;
}

export function numeral(number: number, format: string): string {
  if (format === 'none') return '';
  if (number < 1 || number > 999) return String(number);
  if (/^(lower|upper)(Roman|Letter)$/.test(format)) {
    const text = format.endsWith('Roman') ? roman(number) : letter(number);
    return format.startsWith('upper') ? text.toUpperCase() : text;
  }
  if (/^(chinese|taiwanese|japanese)Counting/.test(format)) return chinese(number);
  if (format.startsWith('decimalEnclosedCircle') && number <= 20)
    return String.fromCodePoint(0x24_5f + number);
  return String(number).padStart(format === 'decimalZero' ? 2 : 1, '0');
}
