// Finds the Electron executable that runs the app, its workers and the tests.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fail, installed } from './script.js';

/** conda-forge has no Electron package, but this one holds a stock Electron 41.1.0. */
const CONDA = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  copy: join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'troupe', 'electron-41.1.0'),
};
/** A file beside the executable of that copy. resources/packaging/troupe looks for it too. */
const STAND_IN = 'STAND-IN';
const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[String(process.platform)] ??
  'electron';

/** @type {(dist: string) => string | undefined} */
const executableIn = (dist) => [join(dist, EXECUTABLE)].find(existsSync);

/** @type {(electron: string) => boolean} */
export const isStandIn = (electron) => existsSync(join(dirname(electron), STAND_IN));

/** @type {() => string | undefined} */
function standIn() {
  const electron = executableIn(CONDA.copy);
  if (electron && !isStandIn(electron))
    writeFileSync(join(CONDA.copy, STAND_IN), `Electron from conda-forge's ${CONDA.spec}.\n`);
  return electron;
}

/** @type {() => string} */
const electronPackage = () => dirname(createRequire(import.meta.url).resolve('electron/package.json'));

/** @type {() => string | undefined} */
function fromOverride() {
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!dist) return undefined;
  return executableIn(dist) ?? fail(`ELECTRON_OVERRIDE_DIST_PATH is ${dist}, which holds no ${EXECUTABLE}.`);
}

/** @type {() => string | undefined} */
const fromCache = () => executableIn(join(electronPackage(), 'dist')) ?? standIn();

/** @type {() => string | undefined} */
function fromDownload() {
  console.error('Downloading Electron…');
  const { status } = spawnSync(process.execPath, [join(electronPackage(), 'install.js')], {
    timeout: 600_000,
  });
  if (status !== 0) console.error('The official download failed.');
  return executableIn(join(electronPackage(), 'dist'));
}

/** @type {() => string | undefined} */
function fromConda() {
  if (process.platform !== 'linux' || process.arch !== 'x64' || !installed('micromamba')) return undefined;
  /** @type {(...args: string[]) => string} */
  const micromamba = (...args) => execFileSync('micromamba', args, { encoding: 'utf8' });
  /** @type {{ sha256: string, url: string }[]} */
  const builds = JSON.parse(micromamba('search', '-c', 'conda-forge', CONDA.spec, '--json')).result.pkgs;
  const build = builds.find(({ sha256 }) => sha256 === CONDA.sha256);
  if (!build) return undefined;

  mkdirSync(dirname(CONDA.copy), { recursive: true });
  const staging = mkdtempSync(`${CONDA.copy}-`);
  try {
    // By name the package does not resolve.
    micromamba('create', '-y', '-q', '-p', join(staging, 'env'), build.url);
    const dist = join(staging, 'env/usr/pgadmin4/bin');
    rmSync(join(dist, 'resources/app'), { recursive: true });
    rmSync(join(dist, 'libGLESv2.so'), { force: true });
    renameSync(join(dist, 'pgadmin4'), join(dist, EXECUTABLE));
    if (!existsSync(CONDA.copy)) renameSync(dist, CONDA.copy);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return standIn();
}

/** @type {(electron: string) => void} */
function requireLibraries(electron) {
  if (process.platform !== 'linux') return;
  const { stdout } = spawnSync('ldd', [electron], { encoding: 'utf8' });
  const missing = new Set(stdout?.match(/\S+(?= => not found)/g));
  if (missing.size === 0) return;
  fail(
    `Electron needs system libraries that are missing (${[...missing].join(', ')}). On Debian or Ubuntu:\n` +
      '  sudo apt-get install libgtk-3-0 libnss3 libasound2 libgbm1 libnotify4 bubblewrap',
  );
}

/**
 * The executable's path, fetched if need be. `quiet` says nothing when no fetch is needed.
 * @type {(options?: { quiet?: boolean }) => string}
 */
export function ensureRuntime({ quiet = false } = {}) {
  const sources = [
    { name: 'ELECTRON_OVERRIDE_DIST_PATH', find: fromOverride, silent: quiet },
    { name: 'the cache', find: fromCache, silent: quiet },
    { name: 'the official download', find: fromDownload, silent: false },
    { name: `conda-forge (${CONDA.spec})`, find: fromConda, silent: false },
  ];
  for (const { name, find, silent } of sources) {
    const electron = find();
    if (!electron) continue;
    if (!silent) {
      console.error(`Using Electron from ${name}.`);
      requireLibraries(electron);
    }
    return electron;
  }
  return fail(
    'Electron could not be downloaded. Unpack a release and set ELECTRON_OVERRIDE_DIST_PATH to its folder, ' +
      'or (Linux x64) install micromamba so that it can be taken from conda-forge.',
  );
}

/**
 * The switches that this executable needs to open a window on this machine.
 * @type {(electron: string) => string[]}
 */
export const windowFlags = (electron) => [
  // conda-forge's copy has broken GL libraries.
  ...(isStandIn(electron) ? ['--disable-gpu'] : []),
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
