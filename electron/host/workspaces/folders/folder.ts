// A folder on any machine, as recording, undoing and syncing see it.
import { hash } from 'node:crypto';
import type { Item, Listing } from '#host/state/changes/entry.ts';
import { Refusal } from '#shared/refusal.ts';

/** Links are never followed: the content of one is its target. */
export interface Folder {
  /** Leaves out whatever has one of these names. Null when there are too many entries; empty when it is missing. */
  list(skipped: string[]): Promise<Listing | null>;
  /** The content of each, or null for one that has gone. */
  read(items: Item[]): Promise<(Buffer | null)[]>;
  write(items: [...Item, content: Buffer][]): Promise<void>;
  /** In the order given. A folder that is not empty stays. */
  remove(items: Item[]): Promise<void>;
}

/** What a package manager or an interpreter makes again by itself. */
export const CACHES = ['node_modules', '__pycache__', '.venv', '.pytest_cache', '.mypy_cache', '.DS_Store'];

const BATCH_ITEMS = 200;
const BATCH_BYTES = 16 * 1024 * 1024;

export const hashOf = (content: Buffer): string => hash('sha256', content);

export const shallowestFirst = ([a]: [string, ...unknown[]], [b]: [string, ...unknown[]]): number =>
  a.split('/').length - b.split('/').length || (a < b ? -1 : 1);

/** Groups that are small enough to hold in memory and to name in one command. */
export function batchesOf(items: Item[]): Item[][] {
  const batches: Item[][] = [];
  let bytes = 0;
  for (const item of items) {
    const last = batches.at(-1);
    bytes += item[1].size;
    if (last && last.length < BATCH_ITEMS && bytes <= BATCH_BYTES) last.push(item);
    else {
      batches.push([item]);
      bytes = item[1].size;
    }
  }
  return batches;
}

export const leavesFolder = (path: string): Refusal =>
  new Refusal(`${path} is not inside the task's folder.`, `${path} 不在该任务的文件夹内。`);

export function requireInside(path: string): string {
  const parts = path.split(process.platform === 'win32' ? /[\\/:]/ : '/');
  if (parts.some((part) => ['', '.', '..'].includes(part))) throw leavesFolder(path);
  return path;
}
