// Skills as folders on disk.
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isClutter, pathWithin, realPath } from '#host/base/files/paths.ts';
import { Refusal } from '#shared/refusal.ts';
import { MAX_SKILL_DEPTH, SKILL_FILE } from '#shared/skill.ts';

const MAX_FILES = 1000;
const MAX_BYTES = 20 * 1024 * 1024;

/** The folders with a SKILL.md, at or under `root`. `enters` picks the subfolders to look in. */
export function skillFolders(
  root: string,
  enters: (path: string) => boolean,
  depth = MAX_SKILL_DEPTH,
): string[] {
  if (statSync(join(root, SKILL_FILE), { throwIfNoEntry: false })?.isFile()) return [root];
  if (depth === 0) return [];
  return readdirSync(root)
    .sort()
    .map((name) => join(root, name))
    .filter(enters)
    .flatMap((path) => skillFolders(path, enters, depth - 1));
}

/** A skill's regular files, with forward slashes. Links are left out, since they could lead to any file. */
export function filesOf(folder: string): string[] {
  const files: string[] = [];
  const pending = [''];
  for (const inner of pending) {
    for (const entry of readdirSync(join(folder, inner), { withFileTypes: true })) {
      if (isClutter(entry.name)) continue;
      if (entry.isDirectory()) pending.push(`${inner}${entry.name}/`);
      else if (entry.isFile()) files.push(inner + entry.name);
    }
    if (files.length > MAX_FILES) break;
  }
  return files.sort();
}

/** `filesOf`, for a skill that is about to be copied. */
export function filesToCopy(folder: string): string[] {
  const files = filesOf(folder);
  const bytes = files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
  if (files.length <= MAX_FILES && bytes <= MAX_BYTES) return files;
  throw new Refusal(
    `The skill is too large to copy: the limit is ${MAX_FILES} files and 20 MiB.`,
    `该技能太大，无法复制：最多 ${MAX_FILES} 个文件、20 MiB。`,
  );
}

/** The path of a file of the skill, which need not exist. It cannot lead out of the folder, by `..` or by a link. */
export function pathIn(folder: string, file: string): string {
  const path = resolve(folder, file);
  if (pathWithin(realPath(folder), realPath(path))) return path;
  throw new Refusal(
    `${file} is not inside the skill's folder. Give a path such as scripts/run.sh.`,
    `${file} 不在该技能的文件夹内。请提供 scripts/run.sh 这样的路径。`,
  );
}
