// What is recorded of one file, link or folder.

export interface Entry {
  kind: 'file' | 'link' | 'folder';
  size: number;
  /** Permission bits. */
  mode: number;
  /** Of a file's bytes or a link's target. Null for what was too large to read. */
  hash: string | null;
  /** Changes whenever the content does, but means nothing on another machine. */
  stamp: string;
}

/** By path inside the folder, with forward slashes. */
export type Listing = Map<string, Entry>;

export type Item = [path: string, entry: Entry];

export function isSame(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  if (!a || !b) return !a && !b;
  if (a.kind !== b.kind) return false;
  if (a.kind === 'folder') return true;
  if (a.kind === 'file' && a.mode !== b.mode) return false;
  return a.hash && b.hash ? a.hash === b.hash : a.stamp === b.stamp;
}
