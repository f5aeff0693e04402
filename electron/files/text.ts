// Bytes to text and back, for every reader, as a browser does it: by the BOM or by chardetng, Firefox's detector.
import { createRequire } from 'node:module';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { detect } from 'chardetng-wasm/dist/chardetng_wasm.js';
import { getEncoding } from 'encoding-sniffer/sniffer';

// Required on first use, since start-up encodes nothing.
const iconv = (): typeof import('iconv-lite') => createRequire(import.meta.url)('iconv-lite');

export const UTF8 = 'UTF-8';
export const BOM = '\uFEFF';
/** Stands for bytes that could not be decoded. Saving it in their place would destroy them. */
export const REPLACEMENT = '\uFFFD';

export interface Decoded {
  text: string;
  encoding: string;
  /** The byte order mark that came before the text, or nothing. */
  bom: string;
}

/** `isCut` says that the bytes are only the start of a text. If they are only its end, `start` tells the encoding. */
export function decodeText(bytes: Buffer, { isCut = false, start = bytes } = {}): Decoded {
  // Past a BOM's three bytes, the sniffer would believe a <meta> tag.
  const encoding = getEncoding(start, { maxBytes: 3, defaultEncoding: detect(start) });
  const whole = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes, { stream: isCut });
  const bom = whole.startsWith(BOM) ? BOM : '';
  return { text: whole.slice(bom.length), encoding, bom };
}

/** Null when the encoding lacks one of the text's characters, or can only be read. */
export function encodeText(text: string, encoding: string): Buffer | null {
  if (!iconv().encodingExists(encoding)) return null;
  const bytes = iconv().encode(text, encoding);
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes) === text.toWellFormed() ? bytes : null;
}

/** Whether the text gives its bytes back. Then an edit changes nothing else, even if the encoding was guessed wrong. */
export function isExact({ text, encoding, bom }: Decoded, bytes: Buffer): boolean {
  const again = encodeText(bom + text, encoding);
  return again !== null && again.equals(bytes.subarray(0, again.length));
}

export const isBinary = ({ text }: Decoded): boolean => text.slice(0, 8000).includes('\0');

/** Null for what is binary or cannot be decoded. */
export function exactText(bytes: Buffer, { isCut = false } = {}): Decoded | null {
  const decoded = decodeText(bytes, { isCut });
  return !isBinary(decoded) && isExact(decoded, bytes) ? decoded : null;
}
