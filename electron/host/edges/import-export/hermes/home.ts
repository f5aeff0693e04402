// Finding a Hermes home, and the profiles and boards in it.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { expandHome } from '#backends/local/expand-home.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';

const SIGNS = ['config.yaml', 'SOUL.md', 'state.db', 'kanban.db', 'memories', 'profiles'];

const isHermesHome = (folder: string): boolean =>
  isAbsolute(folder) && SIGNS.some((name) => existsSync(join(folder, name)));

function usualHome(): string {
  const { HERMES_HOME, LOCALAPPDATA } = process.env;
  if (HERMES_HOME) return HERMES_HOME;
  return process.platform === 'win32' && LOCALAPPDATA
    ? join(LOCALAPPDATA, 'hermes')
    : join(homedir(), '.hermes');
}

export const findHermes = (): string | null => (isHermesHome(usualHome()) ? usualHome() : null);

export function requireHermes(profiles: Profiles, written = usualHome()): string {
  const folder = expandHome(written);
  if (!isHermesHome(folder)) {
    throw new Refusal(
      `There is no Hermes home in ${folder}. Give the folder that holds its config.yaml, usually ~/.hermes.`,
      `${folder} 不是 Hermes 的主目录。请选择包含其 config.yaml 的文件夹，通常是 ~/.hermes。`,
    );
  }
  const root = realPath(folder);
  const own = profiles.names().map((name) => realPath(profiles.dir(name)));
  if (own.every((dir) => pathWithin(root, dir) === null)) return root;
  throw new Refusal(
    `${folder} holds Troupe's own files, so it cannot be imported. Give the folder of Hermes.`,
    `${folder} 中是 Troupe 自己的文件，不能导入。请选择 Hermes 的文件夹。`,
  );
}

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** The names in a folder that may be missing, without the hidden ones. */
export const namesIn = (folder: string): string[] =>
  (isFolder(folder) ? readdirSync(folder).sort() : []).filter((name) => !name.startsWith('.'));

export function profilesIn(root: string): { from: string; dir: string }[] {
  const folder = join(root, 'profiles');
  const others = namesIn(folder)
    .filter((name) => name !== DEFAULT_PROFILE && !existsSync(join(folder, '.deleted', name)))
    .map((from) => ({ from, dir: join(folder, from) }));
  return [{ from: DEFAULT_PROFILE, dir: root }, ...others.filter(({ dir }) => isFolder(dir))];
}
