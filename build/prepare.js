// npm runs this before it packs the project or installs it from git, and those get no other chance to build.
import { bundleIfStale, EVERY_TARGET } from './bundle.js';

// After `npm ci` in a checkout, the command works at once, and the window is built when it is first opened.
bundleIfStale(process.env.npm_command === 'ci' ? ['main'] : EVERY_TARGET);
