// The files of an archive are gathered in a scratch folder, and then packed.
import { isUtf8 } from 'node:buffer';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { create } from 'tar';
import type { z } from 'zod';
import { writeWhole } from '#files/write.ts';
import type { Mask } from '#host/agents/masking/mask.ts';
import { realPath } from '#host/base/files/paths.ts';
import { PRIVATE } from '#host/base/files/text-file.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { ownFilesOf } from '#host/workspaces/layout.ts';
import type { importExportApi } from '#shared/api/import-export.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { isArchivePath, isOverLimit, MAX_FILES, MAX_GIB } from './format.ts';
import { MAX_FILE_MIB, WHY } from './reasons.ts';

export type Wanted = z.output<(typeof importExportApi)['archive.export']['params']>;

export interface Packing {
  host: EdgesContext;
  wanted: Wanted;
  scratch: string;
  mask: Mask;
  /** Relative to `scratch`. */
  paths: string[];
}

export function requireRoom(files: number, bytes: number): void {
  if (!isOverLimit(files, bytes)) return;
  throw new Refusal(
    `An archive holds up to ${MAX_GIB} GiB in ${MAX_FILES} files, and this is more. Export one agent at a time, or leave the board or the history out.`,
    `一个归档最多容纳 ${MAX_GIB} GiB、${MAX_FILES} 个文件，已超出。请逐个导出智能体，或不包含看板或历史记录。`,
  );
}

/** Returns where to write it. */
export async function add({ scratch, paths }: Packing, path: string): Promise<string> {
  paths.push(path);
  await mkdir(dirname(join(scratch, path)), { recursive: true });
  return join(scratch, path);
}

/** What goes in for a file's content, or nothing if it holds a secret that cannot be masked. */
function masked({ wanted, mask }: Packing, bytes: Buffer): Buffer | string | undefined {
  // A project or a skill whose key had become a mask would not run.
  if (wanted.secrets) return bytes;
  const isText = isUtf8(bytes);
  const text = isText ? mask(bytes.toString()) : bytes.toString();
  // UTF-16 has a NUL beside each of a key's characters.
  const narrow = text.replaceAll('\0', '');
  if (mask(narrow) !== narrow) return undefined;
  return isText ? text : bytes;
}

/** Adds a file, or a folder without what is in it. Returns why it stays behind, if it does. */
export async function addFile(packing: Packing, source: string, path: string): Promise<Phrase | undefined> {
  if (!existsSync(source) || ownFilesOf(packing.host.home)(realPath(source))) return undefined;
  if (!isArchivePath(path)) return WHY.name;
  const stats = await stat(source);
  if (stats.isDirectory()) return void (await mkdir(await add(packing, path)));
  if (stats.size > MAX_FILE_MIB * 1024 ** 2) return WHY.large;
  const content = masked(packing, await readFile(source));
  if (content === undefined) return WHY.holdsSecret;
  await writeFile(await add(packing, path), content, { mode: stats.mode });
  return undefined;
}

export async function save({ scratch, paths, wanted }: Packing): Promise<void> {
  requireRoom(
    paths.length,
    paths.reduce((sum, path) => sum + statSync(join(scratch, path)).size, 0),
  );
  const archive = create({ cwd: scratch, portable: true, strict: true }, paths);
  // tar's own gzip would run on the host's thread.
  await writeWhole(wanted.file, Readable.from(archive).compose(createGzip()), { mode: PRIVATE });
}
