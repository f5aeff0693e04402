// A folder on any machine, as recording, undoing and syncing see it.
import { hash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import type { Item, Listing } from '#host/state/changes/entry.ts';
import { Refusal } from '#shared/refusal.ts';

export interface SurveyOptions {
  /** An earlier survey. The same folders are looked into again, whatever the limit on entries. */
  known?: Listing;
  /** On this machine: only these, with all that they hold. */
  paths?: string[];
  /** On this machine: called with each folder just before it is read. */
  onFolder?: (path: string) => void;
}

export interface Survey {
  /** On this machine, it has no hashes. */
  listing: Listing;
  /** How far an entry's `changedAt` may be off. */
  slackMs: number;
}

/** A large file's content comes in pieces. */
export type Content = Buffer | AsyncIterable<Buffer>;

export const wholeOf = async (content: Content): Promise<Buffer> =>
  Buffer.isBuffer(content) ? content : buffer(content);

/** Links are never followed: the content of one is its target. */
export interface Folder {
  /** Its path, when it is on this machine. */
  here: string | null;
  /** For syncing. Leaves out whatever has one of these names. Null when there are too many entries; empty when it is missing. */
  list(skipped: string[]): Promise<Listing | null>;
  /** For recording. What is left out, or lies past the limit on entries, is marked `unread`. */
  survey(options?: SurveyOptions): Promise<Survey>;
  /** The content of each, or null for one that has gone. */
  read(items: Item[]): Promise<(Buffer | null)[]>;
  /** Each file is written whole, or left as it was. */
  write(items: [...Item, content: Content][]): Promise<void>;
  /** In the order given. A folder that is not empty stays. */
  remove(items: Item[]): Promise<void>;
}

/** What a package manager or an interpreter makes again by itself. */
export const CACHES = ['node_modules', '__pycache__', '.venv', '.pytest_cache', '.mypy_cache', '.DS_Store'];

/** Matches a path inside a workspace that a build or an install usually writes. */
export const BUILD_OUTPUT =
  /(^|\/)(node_modules|(package|pnpm)-lock\.(json|yaml)|(yarn|bun|Cargo|poetry|uv)\.lock|dist|build|out|target|obj|_build|_site|coverage|htmlcov|test-results|playwright-report|__pycache__|\.?venv|cmake-build-[^/]+|[^/]*\.(egg-info|pyc|o|tsbuildinfo)|\.(next|nuxt|output|svelte-kit|turbo|vite|parcel-cache|cache|gradle|tox|nyc_output|coverage|(pytest|mypy|ruff)_cache))(\/|$)/;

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
