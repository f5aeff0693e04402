// What is recorded of one file, link or folder.

export interface Entry {
  kind: 'file' | 'link' | 'folder';
  size: number;
  /** Permission bits. */
  mode: number;
  /** Of a file's bytes or a link's target. Null for what was not read; in a stored entry, for what was not kept. */
  hash: string | null;
  /** Changes whenever the content does, but means nothing on another machine. */
  stamp: string;
  /** When it last changed, by this machine's clock. */
  changedAt?: number;
  /** Git ignores it. */
  ignored?: true;
  /** Why its content, or what is inside it, is not recorded. */
  unread?: 'repository' | 'cache' | 'secret' | 'too_many';
  /** Of a `.git` folder: tells it from another that is made in its place. */
  born?: string;
  /** Where its version is for as long as that pack lasts. */
  packed?: [pack: string, at: number];
}

/** By path inside the folder, with forward slashes. A survey also has the folder itself, as `''`. */
export type Listing = Map<string, Entry>;

export type Item = [path: string, entry: Entry];

export function isSame(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  if (!a || !b) return !a && !b;
  if (a.kind !== b.kind) return false;
  if (a.kind === 'folder') return true;
  if (a.kind === 'file' && a.mode !== b.mode) return false;
  return a.hash && b.hash ? a.hash === b.hash : a.stamp === b.stamp;
}

/** An entry that has content, unlike a folder. */
export const fileIn = (entry: Entry | null | undefined): Entry | null =>
  !entry || entry.kind === 'folder' ? null : entry;

/** Outermost first, without the workspace itself. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = -1; (end = path.indexOf('/', end + 1)) >= 0;) folders.push(path.slice(0, end));
  return folders;
}

/** The `.git` folder of a subfolder's repository, if the path is that folder or lies in it. */
export const repositoryAt = (path: string): string | undefined =>
  path.includes('/.git') ? /^.+?\/\.git(?=\/|$)/s.exec(path)?.[0] : undefined;
