// An archive may come from anyone, so all of it is checked before any of it is written.
import { once } from 'node:events';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { extract, Parser, ReadEntry } from 'tar';
import { z } from 'zod';
import { realPath } from '#host/base/files/paths.ts';
import { readState } from '#host/base/files/text-file.ts';
import { ownFilesOf } from '#host/workspaces/layout.ts';
import { isDiskFull, phraseOf, Refusal } from '#shared/refusal.ts';
import type { Manifest } from './format.ts';
import { FORMAT, isArchivePath, isOverLimit, MANIFEST, manifest, MAX_FILES, MAX_GIB } from './format.ts';

const ZIP_SIGNATURE = 'PK\x03\x04';

/** Each is unzipped on the host's thread. */
const PIECE_BYTES = 16 * 1024;

const zipped = (file: string): Refusal =>
  new Refusal(
    `${file} is a zip file, so nothing was imported. Unzip it, and import the .tar.gz in it, or pack its files with tar.`,
    `${file} 是 zip 文件，因此未导入任何内容。请先解压，再导入其中的 .tar.gz，或用 tar 重新打包。`,
  );

const notArchive = (file: string, cause: string): Refusal =>
  new Refusal(
    `${file} is not a whole Troupe archive (${cause}), so nothing was imported. Export it again.`,
    `${file} 不是完整的 Troupe 归档（${cause}），因此未导入任何内容。请重新导出。`,
  );

/** What macOS and Windows add to a folder that somebody has opened, or packed again. */
const LITTER = /(^|\/)(\._[^/]*|\.DS_Store|Thumbs\.db)$/;

/** An entry's place in the archive, without the folder that it was unpacked into and packed again with. */
const placeOf = (path: string): string =>
  path.replace(/^(\.\/)?((?!agents\/|kanban\/)[^./\\:][^/]*\/)?/, '').replace(/\/$/, '');

/** Returns the judge of each entry in turn, which gives the reason to refuse the archive, if there is one. */
function judge(file: string): (entry: ReadEntry) => Refusal | undefined {
  let [files, bytes] = [0, 0];
  return ({ path, type, size }) => {
    files += 1;
    bytes += size;
    if (isOverLimit(files, bytes)) {
      return new Refusal(
        `${file} would unpack to more than ${MAX_GIB} GiB or ${MAX_FILES} files, so nothing was imported.`,
        `${file} 解压后会超过 ${MAX_GIB} GiB 或 ${MAX_FILES} 个文件，因此未导入任何内容。`,
      );
    }
    if (type === 'Directory' || (type === 'File' && (LITTER.test(path) || isArchivePath(placeOf(path)))))
      return undefined;
    const shown = JSON.stringify(path.slice(0, 120));
    return new Refusal(
      `${file} holds ${shown}, which is a link or no file of an agent, so nothing was imported. Use an archive that Troupe exported.`,
      `${file} 中的 ${shown} 是链接或不属于智能体的文件，因此未导入任何内容。请使用 Troupe 导出的归档。`,
    );
  };
}

async function inspect(file: string): Promise<void> {
  const objection = judge(file);
  const stream = createReadStream(file, { highWaterMark: PIECE_BYTES });
  const parser: Parser = new Parser({
    strict: true,
    filter(_, entry) {
      const refusal = !stream.destroyed && objection(entry as ReadEntry);
      if (refusal) stream.destroy(refusal);
      return false;
    },
  });
  parser.on('error', (error: Error) => stream.destroy(error));
  stream.once('data', (chunk) => chunk.indexOf(ZIP_SIGNATURE) === 0 && stream.destroy(zipped(file)));
  stream.on('data', (chunk) => parser.write(chunk as Buffer));
  await once(stream, 'end');
  const ended = once(parser, 'end');
  parser.end();
  await ended;
}

/** Only a task's folders may be empty, and a file keeps nothing of its mode but whether it can be run. */
async function write(file: string, cwd: string): Promise<void> {
  // Judged again, as the file may have changed since.
  const objection = judge(file);
  const filter = (_: string, entry: unknown): boolean => {
    if (!(entry instanceof ReadEntry) || objection(entry) || LITTER.test(entry.path)) return false;
    entry.path = placeOf(entry.path);
    const isFolder = entry.type === 'Directory';
    if (isFolder && !(entry.path.startsWith('kanban/') && isArchivePath(entry.path))) return false;
    entry.mode = isFolder || (entry.mode ?? 0) & 0o100 ? 0o700 : 0o600;
    return true;
  };
  await extract({ file, cwd, filter, strict: true, preserveOwner: false, maxReadSize: PIECE_BYTES });
}

export async function unpack(home: string, file: string, folder: string): Promise<Manifest> {
  const isFile = isAbsolute(file) && statSync(file, { throwIfNoEntry: false })?.isFile();
  if (!isFile || ownFilesOf(home)(realPath(file))) {
    throw new Refusal(`There is no archive at ${file}. Check the path.`, `${file} 处没有归档。请检查路径。`);
  }
  try {
    await inspect(file);
    await write(file, folder);
  } catch (error) {
    throw error instanceof Refusal || isDiskFull(error) ? error : notArchive(file, phraseOf(error).en);
  }
  const path = join(folder, MANIFEST);
  const read = readState(path, manifest);
  const lost = read?.agents.find(({ name }) => !existsSync(join(folder, 'agents', name)));
  if (lost) throw notArchive(file, `agents/${lost.name}`);
  if (read) return read;
  if (!readState(path, z.object({ format: z.number().gt(FORMAT) }))) throw notArchive(file, MANIFEST);
  throw new Refusal(
    `${file} was made by a newer version of Troupe. Update Troupe to import it.`,
    `${file} 由更新版本的 Troupe 生成。请升级 Troupe 后再导入。`,
  );
}
