// To build a package from git, npm runs `npm install` in a temporary clone. Under `npm install -g URL` that inner
// command inherits `-g`, so it installs no build tools, and puts a link to the clone where the package is to go.
//
// It also deletes whatever was there. `bundleDependencies` in package.json makes that nothing, since npm unpacks a
// package that has a bundle before any of its dependencies, and not at the same time.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run } from './script.js';

export async function mendGlobalGitInstall() {
  const {
    _PACOTE_NO_PREPARE_: isGitClone,
    npm_config_global_prefix: prefix = '',
    npm_execpath: npm = '',
  } = process.env;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/troupe');
  if (!isGitClone || !existsSync(place) || realpathSync(place) !== root) return;

  unlinkSync(place);
  mkdirSync(place);
  const here = ['--global=false', '--location=project', `--prefix=${root}`];
  const status = await run([process.execPath, npm, 'ci', ...here, '--include=dev', '--ignore-scripts']);
  if (status !== 0) fail('The tools that build Troupe could not be installed; see above.');
}
