// Writes that are whole, or fail and leave the old file as it was. The content goes into a draft beside the file,
// which then takes its place. `write-file-atomic` and `atomically` both take a short write for a whole one.
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isDiskFull, Refusal } from '#shared/refusal.ts';

interface Options {
  /** By default a file keeps its permissions. */
  mode?: number;
  /** With false, a power cut may cut the file: for content that is checked before it is used. */
  flush?: boolean;
}

export const diskFull = (path: string): Refusal =>
  new Refusal(
    `The disk is full, so ${path} was not written. What was there is unchanged. Free some space and try again.`,
    `磁盘已满，未能写入 ${path}，原有内容未变。请腾出空间后重试。`,
  );

export const draftName = (): string => `.troupe-${randomBytes(6).toString('hex')}.part`;

/** Where a link leads, even to a file that is yet to be made. */
function followed(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followed(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

interface Draft {
  path: string;
  options: fs.WriteFileOptions;
  commit(): void;
  /** Removes the draft, and gives the error to throw. */
  discard(error: unknown): unknown;
}

function draftOf(path: string, { mode, flush = true }: Options): Draft {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/stdout, has no content to keep and must not be replaced.
  if (old && !old.isFile()) return { path, options: {}, commit() {}, discard: (error) => error };

  const target = followed(path);
  const draft = join(dirname(target), draftName());
  const permissions = mode ?? old?.mode;
  return {
    path: draft,
    options: { flag: 'wx', mode: permissions, flush },
    commit() {
      if (old) wherePossible(() => fs.chownSync(draft, old.uid, old.gid));
      if (permissions !== undefined) wherePossible(() => fs.chmodSync(draft, permissions));
      fs.renameSync(draft, target);
    },
    discard(error) {
      wherePossible(() => fs.unlinkSync(draft));
      if (isDiskFull(error)) return diskFull(path);
      if (error instanceof Error) error.message = error.message.replace(draft, path);
      return error;
    },
  };
}

function wherePossible(step: () => void): void {
  try {
    step();
  } catch {
    // Only root gives a file away, some file systems have no permissions, and a draft may never have been made.
  }
}

/** Writes through a link, and keeps the file's owner. The folder must exist. */
export async function writeWhole(
  path: string,
  content: string | Uint8Array | string[] | AsyncIterable<Uint8Array | string>,
  options: Options = {},
): Promise<void> {
  const draft = draftOf(path, options);
  try {
    await writeFile(draft.path, content, draft.options);
    draft.commit();
  } catch (error) {
    throw draft.discard(error);
  }
}

export function writeWholeSync(path: string, content: string | Uint8Array, options: Options = {}): void {
  const draft = draftOf(path, options);
  try {
    fs.writeFileSync(draft.path, content, draft.options);
    draft.commit();
  } catch (error) {
    throw draft.discard(error);
  }
}
