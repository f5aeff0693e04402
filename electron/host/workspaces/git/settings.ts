// What git's own files point at, read without starting git. An agent may have written any of them.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expandHome } from '#backends/local/expand-home.ts';

/** Empty for anything but a file that can be read. A named pipe would never end. */
export function textOf(path: string): string {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

/** The values of one key in one file, whatever their subsection. `section` and `key` are patterns. */
export function valuesIn(file: string, section: string, key: string): string[] {
  const entry = new RegExp(`(?:^|\\])[ \\t]*${key}[ \\t]*=((?:"[^"\\n]*"|[^\\n#;"])*)`, 'gim');
  return textOf(file)
    .split(/^\uFEFF?[ \t]*\[/m)
    .filter((part) => new RegExp(`^${section}[\\s\\]]`, 'i').test(part))
    .flatMap((part) => Array.from(part.matchAll(entry), ([, value = '']) => value.trim().replaceAll('"', '')))
    .filter(Boolean);
}

const MOST_FILES = 50;

/** These files, the person's own settings, and all that they include under any condition. */
export function withIncludes(files: string[]): string[] {
  const own = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  const personal = [join(homedir(), '.gitconfig'), join(own, 'git', 'config')].filter(textOf);
  const found = new Set([...files, ...personal]);
  for (const file of found)
    for (const path of found.size < MOST_FILES ? valuesIn(file, 'include(if)?', 'path') : [])
      found.add(resolve(dirname(file), expandHome(path)));
  return [...found];
}

export const hooksPathsIn = (files: string[]): string[] =>
  files.flatMap((file) => valuesIn(file, 'core', 'hooksPath')).map((path) => expandHome(path));
