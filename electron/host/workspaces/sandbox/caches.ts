// The folders that Troupe keeps for sandboxes. Nothing outside a sandbox ever runs what is in them.
import { execFile } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { userCache } from '#host/base/utils/cache-folders.ts';
import { sandboxFolder } from '#host/workspaces/layout.ts';

const TEMP_KEPT_MS = 7 * 24 * 60 * 60_000;

/** The package managers that do not go by XDG_CACHE_HOME, on Linux or on macOS. */
const CACHE_VARIABLES = {
  npm_config_cache: 'npm',
  npm_package_config_node_gyp_devdir: 'node-gyp',
  pnpm_config_store_dir: 'pnpm-store',
  PNPM_HOME: 'pnpm',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  CARGO_HOME: 'cargo',
  GOCACHE: 'go-build',
  GOPATH: 'go',
  GRADLE_USER_HOME: 'gradle',
};

/** Programs that the person has downloaded into their cache. Sandboxes use them from there, and cannot change them. */
const DOWNLOADS = ['ms-playwright', 'puppeteer', 'Cypress', 'troupe'];

/** Does nothing when the target is missing, or the name is taken. It follows no link that an agent has left. */
function linkIfFree(target: string, path: string): void {
  if (existsSync(target) && !lstatSync(path, { throwIfNoEntry: false })) symlinkSync(target, path);
}

/** Makes the cache that all sandboxes share, and gives the variables that point tools at it. */
export function prepareCache(cache: string): Record<string, string> {
  const cargo = join(cache, CACHE_VARIABLES.CARGO_HOME);
  mkdirSync(cache, { recursive: true });
  for (const name of DOWNLOADS) linkIfFree(join(userCache(), name), join(cache, name));
  if (!lstatSync(cargo, { throwIfNoEntry: false })) mkdirSync(cargo);
  if (lstatSync(cargo).isDirectory())
    linkIfFree(join(homedir(), '.cargo', 'config.toml'), join(cargo, 'config.toml'));
  return {
    ...Object.fromEntries(
      Object.entries(CACHE_VARIABLES).map(([name, folder]) => [name, join(cache, folder)]),
    ),
    XDG_CACHE_HOME: cache,
    MAVEN_OPTS: `-Dmaven.repo.local=${join(cache, 'maven')}`,
  };
}

/** The temporary folder of a task or chat. It outlasts a run, since one that waited for an approval goes on with it. */
export function prepareTemp(home: string, work: string): string {
  const folder = join(sandboxFolder(home, 'temp'), work);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  utimesSync(folder, new Date(), new Date());
  return folder;
}

/** Whatever cannot be removed now is tried again with the old ones. */
export async function removeTemp(home: string, work: string): Promise<void> {
  const folder = join(sandboxFolder(home, 'temp'), work);
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  // Go, for one, leaves folders that cannot be written.
  await remove()
    .catch(() => promisify(execFile)('/bin/chmod', ['-R', 'u+rwx', folder]).then(remove))
    .catch(() => {});
}

export async function removeOldTemps(home: string): Promise<void> {
  const root = sandboxFolder(home, 'temp');
  for (const work of existsSync(root) ? readdirSync(root) : []) {
    const stats = lstatSync(join(root, work), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > TEMP_KEPT_MS) await removeTemp(home, work);
  }
}
