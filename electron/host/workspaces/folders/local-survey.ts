// Lists a folder of this machine for a recording. It reads no file but git's ignore rules.
import type { BigIntStats } from 'node:fs';
import { lstat, readdir, readFile } from 'node:fs/promises';
import type { Ignore } from 'ignore';
import { realPath } from '#host/base/files/paths.ts';
import {
  type Entry,
  foldersAbove,
  type Item,
  type Listing,
  repositoryAt,
} from '#host/state/changes/entry.ts';
import { LIMITS } from '#shared/workspace.ts';
import type { Folder } from './folder.ts';
import { fileAt, nameOf } from './names.ts';
import { rankOf, secretsIn, whyUnread } from './unread.ts';

/** Linux takes a file's times from a clock that moves only every few milliseconds. */
const TICK_MS = 10;

/** A task's processes, and the person, go on working while a folder is read. */
export function nullIfGone(error: NodeJS.ErrnoException): null {
  if (['ENOENT', 'ENOTDIR', 'EISDIR', 'EINVAL', 'EACCES', 'EPERM'].includes(error.code ?? '')) return null;
  throw error;
}

function entryOf(stats: BigIntStats, path: string): Entry | null {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() && 'link';
  if (!kind) return null;
  return {
    kind,
    size: kind === 'folder' ? 0 : Number(stats.size),
    mode: Number(stats.mode) & 0o777,
    hash: null,
    stamp: [stats.ctimeMs, stats.mtimeNs, stats.ino, stats.size].join(':'),
    changedAt: Number(stats.ctimeMs),
    ...(kind === 'folder' && path.endsWith('/.git') && { born: `${stats.ino}:${stats.birthtimeNs}` }),
  };
}

/** Those of the paths that are there, with no hashes. */
export async function itemsAt(root: string, paths: string[]): Promise<Item[]> {
  const stats = await Promise.all(
    paths.map((path) => lstat(fileAt(root, path), { bigint: true }).catch(nullIfGone)),
  );
  return paths.flatMap((path, index): Item[] => {
    const entry = stats[index] && entryOf(stats[index], path);
    return entry ? [[path, entry]] : [];
  });
}

export async function pathsIn(root: string, folder: string): Promise<string[]> {
  const names = (await readdir(fileAt(root, folder), 'buffer').catch(nullIfGone)) ?? [];
  return names.map((name) => (folder ? `${folder}/${nameOf(name)}` : nameOf(name))).sort();
}

/** Git's rules, folder by folder. They only decide what is recorded last, so git itself need not be there. */
function ignoreRules(root: string): {
  learn(folder: string, paths: string[]): Promise<void>;
  ignores(item: Item): boolean;
} {
  const rules = new Map<string, Ignore>();
  return {
    async learn(folder, paths) {
      const prefix = folder && `${folder}/`;
      const files = [
        paths.includes(`${prefix}.git`) && `${prefix}.git/info/exclude`,
        paths.includes(`${prefix}.gitignore`) && `${prefix}.gitignore`,
      ].filter((file) => file !== false);
      const texts = await Promise.all(
        (await itemsAt(root, files))
          .filter(([, { kind, size }]) => kind === 'file' && size <= LIMITS.fileBytes)
          .map(([file]) => readFile(fileAt(root, file), 'utf8').catch(nullIfGone)),
      );
      if (texts.length === 0) return void rules.delete(folder);
      const { default: ignore } = await import('ignore');
      rules.set(folder, ignore({ allowRelativePaths: true, ignorecase: false }).add(texts.join('\n')));
    },
    ignores([path, { kind }]) {
      if (rules.size === 0 || repositoryAt(path)) return false;
      for (const folder of ['', ...foldersAbove(path)].reverse()) {
        const inner = path.slice(folder ? folder.length + 1 : 0);
        const verdict = rules.get(folder)?.test(kind === 'folder' ? `${inner}/` : inner);
        if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      }
      return false;
    },
  };
}

export function localSurvey(home: string, folder: string): Folder['survey'] {
  const rules = ignoreRules(folder);
  return async ({ known = new Map<string, Entry>(), paths, onFolder } = {}) => {
    const root = realPath(folder);
    const isSecret = secretsIn(root, home);
    const listing: Listing = new Map();
    const waiting: [Item[], Item[], Item[], Item[]] = [[], [], [], []];

    function add(item: Item): void {
      const [path, entry] = item;
      const unread = whyUnread(path, isSecret) ?? (known.get(path)?.unread === 'too_many' && 'too_many');
      if (unread && (unread !== 'too_many' || entry.kind === 'folder')) entry.unread = unread;
      if (path && rules.ignores(item)) entry.ignored = true;
      listing.set(path, entry);
      if (entry.kind === 'folder' && !entry.unread) waiting[rankOf(item)].push(item);
    }

    async function open(item: Item): Promise<void> {
      const [path, entry] = item;
      // A folder that was listed before is listed again whatever it has grown to, or its files would seem deleted.
      const isDue = path === '' || known.get(path)?.kind === 'folder';
      const elsewhere = paths && rankOf(item) > 0 ? known.size : 0;
      const room = isDue ? Infinity : LIMITS.folderEntries - elsewhere - listing.size;
      if (room > 0) onFolder?.(path);
      const inside = room > 0 ? await pathsIn(root, path) : [];
      // A folder of the person's own files may cross the limit, where one of build output may not.
      if (room <= 0 || inside.length > room + (rankOf(item) === 0 ? LIMITS.folderEntries : 0)) {
        entry.unread = 'too_many';
        return;
      }
      await rules.learn(path, inside);
      for (const found of await itemsAt(root, inside)) add(found);
    }

    for (const item of await itemsAt(root, paths ?? [''])) add(item);
    for (let next; (next = waiting.find((items) => items.length > 0));)
      for (const item of next.splice(0)) await open(item);
    return { listing, slackMs: TICK_MS };
  };
}
