// Reads a watched folder.
import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isClutter } from '#host/base/files/paths.ts';
import { eachInSlices } from '#host/base/utils/slices.ts';
import { unlessGone } from '#host/workspaces/folders/local-survey.ts';
import { fileAt, nameOf } from '#host/workspaces/folders/names.ts';
import { isHiddenFromAgents } from '#host/workspaces/sandbox/policy.ts';
import { Refusal } from '#shared/refusal.ts';
import { withCommas } from '#shared/text.ts';

const MOST_ENTRIES = 20_000;

/** Downloads that are under way, and what editors and file managers leave about. */
const PASSING = /\.(crdownload|download|part|partial|tmp|swp)$|~$|^~\$|^(thumbs\.db|desktop\.ini)$/i;

export const isIgnored = (name: string): boolean => isClutter(name) || PASSING.test(name);

/** By absolute path. */
export type Files = Map<string, { stamp: string; changedAt: number }>;

const cannotWatch = (path: string, en: string, zh: string): Refusal =>
  new Refusal(`${path} cannot be watched: ${en}`, `无法监视 ${path}：${zh}`);

/** `path` is a folder or one file. `enter` is told of each folder before it is read. Links are not followed. */
export async function readWatched(
  home: string,
  path: string,
  enter?: (folder: string) => void,
): Promise<Files> {
  if (isHiddenFromAgents(home, path))
    throw cannotWatch(
      path,
      "it holds credentials or Troupe's own files.",
      '其中存有凭据或 Troupe 自身的文件。',
    );
  const files: Files = new Map();
  const entries = [path];

  function visit(entry: string): void {
    if (entries.length > MOST_ENTRIES) {
      const limit = withCommas(MOST_ENTRIES);
      throw cannotWatch(
        path,
        `it holds more than ${limit} files. Choose a folder inside it.`,
        `其中的文件超过 ${limit} 个。请选择它里面的文件夹。`,
      );
    }
    const file = fileAt(dirname(entry), basename(entry));
    const stats = lstatSync(file);
    if (stats.isFile())
      files.set(entry, { stamp: `${stats.size}:${stats.mtimeMs}`, changedAt: stats.ctimeMs });
    if (!stats.isDirectory()) return;
    enter?.(entry);
    for (const name of readdirSync(file, 'buffer').map(nameOf))
      if (!isIgnored(name)) entries.push(`${entry}/${name}`);
  }

  await eachInSlices(entries, (entry) =>
    entry === path ? visit(entry) : unlessGone(() => visit(entry)),
  ).catch((error: NodeJS.ErrnoException) => {
    if (error instanceof Refusal) throw error;
    throw error.code === 'ENOENT' || error.code === 'ENOTDIR'
      ? cannotWatch(path, 'it is not there. Check the path.', '它不存在。请检查路径。')
      : cannotWatch(path, `it cannot be read (${error.code}).`, `无法读取（${error.code}）。`);
  });
  return files;
}
