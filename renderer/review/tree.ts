// Changed files as the rows of a tree.

export type TreeRow<File> = { path: string; name: string; depth: number } & (
  | { kind: 'folder' }
  | { kind: 'file'; file: File }
);

/** Folders come before the files beside them, and `page2` before `page10`. */
export function inTreeOrder<File extends { path: string }>(files: File[]): File[] {
  const keyOf = (path: string): string =>
    path
      .toLowerCase()
      .replaceAll(/\d+/g, (digits) => digits.padStart(12, '0'))
      .replace(/[^/]*$/, '\u0002$&')
      .replaceAll(/([^/]*)\//g, '\u0001$1\u0000');
  return files
    .map((file) => ({ file, key: keyOf(file.path) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ file }) => file);
}

/** A folder that holds only another folder shares its row. */
export function treeRows<File extends { path: string }>(
  files: File[],
  closed: ReadonlySet<string>,
  above = '',
  depth = 0,
): TreeRow<File>[] {
  const folderOf = ({ path }: File, from: string): string =>
    path.slice(0, path.indexOf('/', from.length) + 1);
  return [...Map.groupBy(files, (file) => folderOf(file, above))].flatMap(
    ([folder, inside]): TreeRow<File>[] => {
      if (!folder)
        return inside.map((file) => ({
          kind: 'file',
          file,
          path: file.path,
          name: file.path.slice(above.length),
          depth,
        }));
      let path = folder;
      for (;;) {
        const [only, ...others] = new Set(inside.map((file) => folderOf(file, path)));
        if (!only || others.length > 0) break;
        path = only;
      }
      const row = { kind: 'folder', path, name: path.slice(above.length, -1), depth } as const;
      return closed.has(path) ? [row] : [row, ...treeRows(inside, closed, path, depth + 1)];
    },
  );
}
