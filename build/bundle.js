// Keeps out/ in step with the source, rebuilding only the targets that are out of date.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root } from './script.js';

const COMMON = ['shared', 'resources', 'package.json', 'package-lock.json', 'electron.vite.config.ts'];
const TARGETS = {
  main: { output: 'out/main/index.cjs', source: 'electron' },
  preload: { output: 'out/preload/index.cjs', source: 'electron/preload' },
  renderer: { output: 'out/renderer/index.html', source: 'renderer' },
};

/** @typedef {keyof typeof TARGETS} Target */

/** @type {Target[]} */
export const EVERY_TARGET = ['main', 'preload', 'renderer'];

/** @type {(path: string) => number} */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => lastChange(join(path, name))));
}

/** @type {(target: Target) => boolean} */
function isStale(target) {
  const { output, source } = TARGETS[target];
  const built = lastChange(join(root, output));
  return [source, ...COMMON].some((path) => lastChange(join(root, path)) > built);
}

/** @type {(targets: Target[]) => void} */
export function bundle(targets) {
  console.error(`Building ${targets.join(', ')}…`);
  const cli = join(root, 'node_modules/electron-vite/bin/electron-vite.js');
  const { status } = spawnSync(process.execPath, [cli, 'build', '--logLevel=warn', '--ignoreConfigWarning'], {
    cwd: root,
    // Our stdout may be promised to a command's JSON.
    stdio: ['ignore', process.stderr, process.stderr],
    env: { ...process.env, TROUPE_BUILD_TARGETS: targets.join(',') },
  });
  if (status !== 0) fail('The build failed; see above.');
}

/** @type {(targets?: Target[]) => void} */
export function bundleIfStale(targets = EVERY_TARGET) {
  // An installed package is built already, and has no source.
  if (!existsSync(join(root, 'electron'))) return;
  const stale = targets.filter(isStale);
  if (stale.length > 0) bundle(stale);
}
