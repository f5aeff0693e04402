import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { saveAs } from './office.ts';

/** A new folder in which LibreOffice has saved each source under its names. */
export async function makeSamples(sources: [source: string, names: string[]][]): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'troupe-documents-'));
  const files = sources.map(([source, names], at) => {
    const kind = /opendocument\.(\w)/.exec(source)![1];
    writeFileSync(join(folder, `${at}.fod${kind}`), source);
    return [`${at}.fod${kind}`, names] as const;
  });
  await saveAs(folder, Object.fromEntries(files));
  for (const [name] of files) rmSync(join(folder, name));
  return folder;
}
