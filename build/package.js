// `npm run package` makes this system's installers in dist/; `npm run package -- dir` (or deb, dmg…) makes only those.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build, Platform } from 'electron-builder';
import { bundleIfStale } from './bundle.js';
import { ensureRuntime, isStandIn } from './runtime.js';
import { fail, installed, root } from './script.js';

const { positionals: named, values } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string' } },
});
const electron = ensureRuntime();
bundleIfStale();

// electron-builder would download fpm, and a Ruby to run it.
if (installed('dpkg-deb')) process.env.CUSTOM_FPM_PATH ??= join(root, 'build/package-deb.js');

/** @type {(targets: string[]) => Promise<string[]>} */
const make = (targets) =>
  build({
    projectDir: root,
    targets: Platform.current().createTarget(targets),
    publish: 'never',
    config: {
      directories: { output: values.out },
      electronDist: join(electron, process.platform === 'darwin' ? '../../../..' : '..'),
      electronVersion: execFileSync(electron, ['-p', 'process.versions.electron'], {
        encoding: 'utf8',
        env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      }).trim(),
      linux: { executableArgs: isStandIn(electron) ? ['--disable-gpu'] : [] },
    },
  });

/** @type {(error: Error) => never} */
const failed = (error) => fail(`Packaging failed: ${error.message}`);

const made = [];
if (named.length > 0 || process.platform !== 'linux') {
  made.push(...(await make(named).catch(failed)));
} else {
  made.push(...(await make(['deb']).catch(failed)));
  // Its tools come from GitHub. Out of reach of it, the .deb is still worth having.
  try {
    made.push(...(await make(['AppImage'])));
  } catch (error) {
    console.error(`No AppImage was made: ${String(error).split('\n')[0]}`);
  }
}
for (const file of made) console.log(file);
if (isStandIn(electron)) {
  console.error(
    'This was packed with the stand-in runtime: an older Electron from conda-forge, which runs without the GPU. Do not hand it out; see docs/install.md.',
  );
}
