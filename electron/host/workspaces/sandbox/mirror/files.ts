// Reads and writes in a git folder while git, or an agent, works in it too. No link there is ever followed.
import * as fs from 'node:fs';
import { join } from 'node:path';

const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;

export const statOf = (path: string): fs.Stats | undefined => fs.lstatSync(path, { throwIfNoEntry: false });

/**
 * Calls `work` with a path to `name` that stays inside `root`, even if a folder on the way is swapped for a link
 * meanwhile. Gives nothing if the way is barred, or `work` fails.
 */
export function at<T>(root: string, name: string, work: (path: string) => T, makes = false): T | undefined {
  const opened: number[] = [];
  try {
    let path = root;
    for (const part of name.split('/')) {
      if (makes && !statOf(path)) fs.mkdirSync(path);
      opened.push(fs.openSync(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
      path = `/proc/self/fd/${opened.at(-1)}/${part}`;
    }
    return work(path);
  } catch {
    return undefined;
  } finally {
    for (const descriptor of opened) fs.closeSync(descriptor);
  }
}

/** A file's bytes, and the time that git compares an index's entries with. */
export const readWithTime = (root: string, name: string): { bytes: Buffer; time: Date } | undefined =>
  at(root, name, (path) => {
    const file = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    try {
      const stats = fs.fstatSync(file);
      return stats.isFile() ? { bytes: fs.readFileSync(file), time: stats.mtime } : undefined;
    } finally {
      fs.closeSync(file);
    }
  });

/** One byte to a character. */
export const read = (root: string, name: string): string | undefined =>
  readWithTime(root, name)?.bytes.toString('latin1');

/** Whether the file has these bytes, or with none is missing. */
export function holds(root: string, name: string, bytes: Buffer | undefined): boolean {
  const found = readWithTime(root, name)?.bytes;
  return found && bytes ? found.equals(bytes) : found === bytes;
}

/** The files and the folders under `name`, however deep. */
export function walk(root: string, name: string): { files: string[]; folders: string[] } {
  const found = { files: [] as string[], folders: [name] };
  for (const folder of found.folders)
    for (const entry of at(root, `${folder}/.`, (path) => fs.readdirSync(path, { withFileTypes: true })) ??
      [])
      if (!entry.name.endsWith('.lock'))
        found[entry.isDirectory() ? 'folders' : 'files'].push(join(folder, entry.name));
  return found;
}

/**
 * Replaces a file, or with no text removes it, under the lock that git itself takes. It does so only if `isUnmoved`
 * holds once it has the lock, and says whether it did.
 */
export function replace(
  root: string,
  name: string,
  text: string | Buffer | undefined,
  isUnmoved: () => boolean = () => true,
  time = new Date(),
): boolean {
  const write = (path: string): boolean => {
    const lock = `${path}.lock`;
    fs.writeFileSync(lock, text ?? '', { flag: 'wx', encoding: 'latin1' });
    let isRenamed = false;
    try {
      if (!isUnmoved()) return false;
      // Git leaves the folder of a deleted `a/b` in the way of a new `a`.
      if (statOf(path)?.isDirectory()) fs.rmdirSync(path);
      fs.lutimesSync(lock, time, time);
      if (text === undefined) fs.rmSync(path, { force: true });
      else fs.renameSync(lock, path);
      isRenamed = text !== undefined;
      return true;
    } finally {
      if (!isRenamed) fs.unlinkSync(lock);
    }
  };
  return at(root, name, write, true) ?? false;
}

export type Values = Record<string, string | undefined>;

export interface Sides {
  /** What both last agreed on. It is brought up to date. */
  base: Values;
  agent: Values;
  person: Values;
  /** Each says whether it has changed that side. */
  toPerson(name: string): boolean | Promise<boolean>;
  toAgent(name: string, isContested: boolean): boolean | Promise<boolean>;
}

/** Gives each side what the other has changed. Where both have, the person's stands. Says whether nothing is left to do. */
export async function reconcile(sides: Sides): Promise<boolean> {
  const { base, agent, person } = sides;
  const names = Object.keys({ ...base, ...agent, ...person });
  const isGone = (name: string): number => Number(!agent[name] || !person[name]) * Number(name in base);
  let isSettled = true;
  // Removals come first, since `a/b` may take the place of `a`.
  for (const name of names.sort((a, b) => isGone(b) - isGone(a))) {
    const isAgents = person[name] === base[name];
    const isDone =
      agent[name] === person[name] ||
      (await (isAgents ? sides.toPerson(name) : sides.toAgent(name, agent[name] !== base[name])));
    if (isDone) base[name] = (isAgents ? agent : person)[name];
    else isSettled = false;
  }
  return isSettled;
}
