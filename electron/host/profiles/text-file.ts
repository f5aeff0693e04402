import { existsSync, readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

const stored = (file: string): string =>
  existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '';

/** A file's text with no BOM and with LF line ends. A missing file is empty. */
export const readText = (file: string): string => stored(file).replaceAll(/\r\n?/g, '\n');

/** Replaces a file atomically, keeping its line ends and, unless `mode` is given, its permissions. */
export function writeText(file: string, text: string, mode?: number): void {
  const lineEnd = stored(file).includes('\r\n') ? '\r\n' : '\n';
  writeFileAtomic.sync(file, text.replaceAll(/\r?\n/g, lineEnd), { mode });
}
