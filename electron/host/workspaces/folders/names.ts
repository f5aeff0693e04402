// A file's name is bytes, which need not be UTF-8. In such a name, each byte above 127 is spelt as a character from
// Unicode's private area, so that the name can be stored, shown and typed, and still leads back to the file.
import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';

const PRIVATE_AREA = 0xef00;
const SPELT = /([\uef80-\uefff])/;

export function nameOf(bytes: Buffer): string {
  const text = bytes.toString();
  if (isUtf8(bytes) && !SPELT.test(text)) return text;
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : PRIVATE_AREA + byte)));
}

/** Reading names as bytes takes three times as long, so only a folder with a name that may need spelling is read so. */
export function namesIn(folder: string | Buffer): string[] {
  const names = readdirSync(folder);
  return /[\uef80-\uefff\ufffd]/.test(names.join('')) ? readdirSync(folder, 'buffer').map(nameOf) : names;
}

/** The path as `node:fs` takes it. */
export function fileAt(root: string, path: string): string | Buffer {
  if (!SPELT.test(path)) return path ? `${root}/${path}` : root;
  const parts = path
    .split(SPELT)
    .map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - PRIVATE_AREA) : Buffer.from(part)));
  return Buffer.concat([Buffer.from(`${root}/`), ...parts]);
}
