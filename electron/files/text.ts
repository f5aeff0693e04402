// Bytes to text and back, for every reader. jschardet names the encoding, and iconv-lite converts.
import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

// Required on first use: they take 0.2 s to load, UTF-8 needs neither, and some readers cannot wait for an import.
const require = createRequire(import.meta.url);
const detector = (): typeof import('jschardet') => require('jschardet');
const converter = (): typeof import('iconv-lite') => require('iconv-lite');

export interface Encoding {
  encoding: string;
  /** The byte order mark that the text began with, or nothing. */
  bom: string;
}

export interface Decoded extends Encoding {
  text: string;
}

export const UTF8: Encoding = { encoding: 'UTF-8', bom: '' };

/** As in git, a NUL this near the start means that bytes are no plain UTF-8 text. */
const SNIFFED_BYTES = 8000;
const CHARACTER_BYTES = 4;
const LEAD_BYTES = 200;

/** Stands for bytes that could not be decoded. Saving it in their place would destroy them. */
export const REPLACEMENT = '\uFFFD';
const NO_TEXT = ['\0', REPLACEMENT];

function decoded(whole: string, encoding: string): Decoded {
  const bom = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  return { text: whole.slice(bom.length), encoding, bom };
}

function asUtf8(bytes: Buffer, isCut: boolean): string | null {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes, { stream: isCut });
  } catch {
    return null;
  }
}

/** UTF-8 with a few bad bytes is also valid in most single-byte encodings, where all of its words are garbled. */
function isDamagedUtf8(bytes: Buffer): boolean {
  const foreign = bytes.toString('utf8', 0, SNIFFED_BYTES).match(/\P{ASCII}/gu) ?? [];
  return foreign.filter((character) => character === REPLACEMENT).length < foreign.length / 2;
}

/**
 * Null for bytes that are binary, or text in no known encoding. The text always encodes back to the same bytes, so an
 * edit changes nothing else even if the encoding was guessed wrong. `isCut` says that the bytes are only a start.
 */
export function decodeText(bytes: Buffer, { isCut = false } = {}): Decoded | null {
  const plain = bytes.subarray(0, SNIFFED_BYTES).includes(0) ? null : asUtf8(bytes, isCut);
  if (plain !== null) return decoded(plain, UTF8.encoding);

  const { chardet } = detector();
  // The detector judges by the start of what it is given, and ASCII tells it nothing.
  const sample = bytes.subarray(
    Math.max(0, bytes.findIndex((byte) => byte === 0 || byte > 127) - LEAD_BYTES),
  );
  const found = chardet.detect(sample, { encodingEra: chardet.EncodingEra.MODERN_WEB });
  // The detector leaves the byte order to the mark, and the converter needs it to write the same bytes again.
  const encoding = found.encoding?.replace(/^UTF-(16|32)$/, bytes[0] === 0xff ? '$&LE' : '$&BE');
  if (!encoding || !converter().encodingExists(encoding)) return null;
  if (!/^utf-/i.test(encoding) && isDamagedUtf8(sample)) return null;
  const decoder = converter().getDecoder(encoding, { stripBOM: false });
  const result = decoded(decoder.write(bytes), encoding);
  const again = encodeText(result.text, result);
  if (
    !again ||
    NO_TEXT.some((it) => result.text.includes(it)) ||
    !again.equals(bytes.subarray(0, again.length))
  )
    return null;
  return bytes.length - again.length < (isCut ? CHARACTER_BYTES : 1) ? result : null;
}

/** For showing only: what cannot be decoded is read as UTF-8, with replacement characters. */
export const shownText = (bytes: Buffer, { isCut = false } = {}): string =>
  decodeText(bytes, { isCut })?.text ?? new TextDecoder().decode(bytes, { stream: isCut });

/** The same for the end of a longer text, which may begin inside a character. */
export function shownEnd(bytes: Buffer): string {
  const aligned = bytes.subarray(bytes.findIndex((byte) => byte >> 6 !== 0b10));
  return shownText(isUtf8(aligned) ? aligned : aligned.subarray(aligned.indexOf('\n') + 1));
}

/** Null when the encoding lacks one of the text's characters. */
export function encodeText(text: string, { encoding, bom }: Encoding): Buffer | null {
  const whole = bom + text;
  if (encoding === UTF8.encoding) return Buffer.from(whole);
  const bytes = converter().encode(whole, encoding);
  return converter().decode(bytes, encoding, { stripBOM: false }) === whole ? bytes : null;
}
