// npm runs this before it packs the project or installs it from git, and those get no other chance to build.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bundleIfStale, EVERY_TARGET } from './bundle.js';
import { mendGlobalGitInstall } from './global-git-install.js';
import { fail, root } from './script.js';

await mendGlobalGitInstall();

if (!existsSync(join(root, 'node_modules/electron-vite'))) {
  fail('Troupe is built with its devDependencies, which are not installed. Run `npm ci` first.');
}

// After `npm ci` in a checkout, the command works at once, and the window is built when it is first opened.
bundleIfStale(process.env.npm_command === 'ci' ? ['main'] : EVERY_TARGET);
