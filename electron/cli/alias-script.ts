// A small script that makes `NAME …` mean `troupe -p NAME …`.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { writeWholeSync } from '#files/write.ts';
import { isProfileName } from '#shared/profile.ts';
import { quote } from '#shared/text.ts';

const MARK = 'Made by: troupe profile alias';
const MAX_SCRIPT_BYTES = 16_384;
const isWindows = process.platform === 'win32';

/** It names the runtime and the home, so it works where `troupe` is not on the PATH. */
function scriptFor(command: string[], home: string): string {
  const variables = Object.entries({ TROUPE_HOME: home, ELECTRON_RUN_AS_NODE: '1' });
  if (isWindows) {
    const quoted = (text: string): string => `"${text.replaceAll('%', '%%')}"`;
    const sets = variables.map(([name, value]) => `set ${quoted(`${name}=${value}`)}`);
    const line = command.map(quoted).join(' ');
    return [
      '@echo off',
      `rem ${MARK}`,
      'setlocal',
      ...sets,
      `if "%~1"=="" (${line} chat) else ${line} %*`,
      '',
    ].join('\r\n');
  }
  const sets = variables.map(([name, value]) => `${name}=${quote(value)}`).join(' ');
  return `#!/bin/sh\n# ${MARK}\n[ $# -gt 0 ] || set -- chat\n${sets} exec ${command.map(quote).join(' ')} "$@"\n`;
}

const isThere = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false }) !== undefined;

const isAlias = (file: string): boolean =>
  existsSync(file) &&
  lstatSync(file).isFile() &&
  statSync(file).size < MAX_SCRIPT_BYTES &&
  readFileSync(file, 'utf8').includes(MARK);

export const searchPath = (): string[] =>
  (process.env.PATH ?? '').split(delimiter).flatMap((folder) => (folder ? resolve(folder) : []));

/** The person's shell would run its own command, such as `cd`, and never look for the alias. */
const isShellWord = (name: string): boolean =>
  !isWindows &&
  spawnSync('/bin/sh', ['-c', 'command -v "$0"', name], { env: { PATH: devNull } }).status === 0;

/** An alias may neither replace a program nor hide one. */
function requireUnused(name: string, file: string): void {
  const endings = isWindows ? ['.exe', '.cmd', '.bat'] : [''];
  const onPath = searchPath().flatMap((folder) => endings.map((ending) => join(folder, name + ending)));
  const other = [...[file].filter(isThere), ...onPath.filter(existsSync)].find((path) => !isAlias(path));
  if (other || name === 'troupe' || isShellWord(name)) {
    throw new Error(`${other ?? name} is another command. Give the alias another name with --name.`);
  }
}

function fileFor(folder: string, name: string): string {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new Error(`${folder} is a file. Give --dir a folder.`);
  if (isProfileName(name)) return join(folder, isWindows ? `${name}.cmd` : name);
  throw new Error(`"${name}" cannot name a command. Use lower-case letters, digits, - and _.`);
}

/** Returns the script's path. */
export function writeAlias(folder: string, name: string, command: string[], home: string): string {
  const file = fileFor(folder, name);
  requireUnused(name, file);
  mkdirSync(folder, { recursive: true });
  writeWholeSync(file, scriptFor(command, home), { mode: 0o755 });
  return file;
}

export function removeAlias(folder: string, name: string): string {
  const file = fileFor(folder, name);
  if (!isAlias(file)) throw new Error(`There is no alias at ${file}, so nothing was removed.`);
  rmSync(file);
  return file;
}
