// An office file is a zip archive. It is looked over before a library unpacks it into memory.
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { type Entry, fromBuffer, type Options, type ZipFile } from 'yauzl';
import { DOCUMENT_LIMITS } from '#shared/documents.ts';
import { locked, unpacksTooLarge } from './faults.ts';

/** Office wraps a locked archive in its older container, as a stream of this name. */
const LOCKED_STREAM = Buffer.from('EncryptedPackage', 'utf16le');

export const isOldContainer = (bytes: Buffer): boolean => bytes.toString('hex', 0, 4) === 'd0cf11e0';

function entriesOf(zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  return new Promise((resolve, reject) => {
    zip.on('entry', (entry: Entry) => entries.push(entry));
    zip.on('end', () => resolve(entries)).on('error', reject);
  });
}

/** Refuses one that is locked or unpacks past the limit. Gives the names of its parts, which `visit` may read. */
export async function checkPackage(
  name: string,
  bytes: Buffer,
  visit?: (part: string, content: Readable) => Promise<void>,
): Promise<string[]> {
  if (isOldContainer(bytes) && bytes.includes(LOCKED_STREAM)) throw locked(name);
  if (bytes.toString('latin1', 0, 2) !== 'PK') return [];
  const zip = await promisify<Buffer, Options, ZipFile>(fromBuffer)(bytes, {});
  const entries = await entriesOf(zip);
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > DOCUMENT_LIMITS.unpackedBytes)
    throw unpacksTooLarge(name);
  const open = promisify(zip.openReadStream.bind(zip));
  for (const entry of entries) {
    // The stream fails as soon as it passes the size that the archive claims for it.
    const content = await open(entry);
    await visit?.(entry.fileName, content);
    if (entry.fileName !== 'META-INF/manifest.xml') await finished(content.resume());
    else if ((await buffer(content)).includes('encryption-data')) throw locked(name);
  }
  return entries.map(({ fileName }) => fileName);
}
