import { folderWith, repositoryWith } from '#test/support/folders.ts';

const source = (lines: number, mark: number): string =>
  Array.from(
    { length: lines },
    (_, at) => `export const value${at} = measure('item ${mark}', ${at});\n`,
  ).join('');

/** Modules of 40 lines, fifty to a folder. */
export const manyFiles = (count: number): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`src/part${Math.floor(at / 50)}/file${at}.ts`, source(40, at)]),
  );

export const longFile = (lines: number): Record<string, string> => ({ 'src/long.ts': source(lines, 0) });

/** Changes every `step`th line of every file. */
export const editAll = (step: number): string =>
  `find src -type f -exec sed -i '0~${step}s/measure/weigh/' {} +`;

export const WORKSPACES = {
  worktree: (files: Record<string, string>) => `worktree:${repositoryWith(files).path}`,
  folder: (files: Record<string, string>) => `dir:${folderWith(files)}`,
};
