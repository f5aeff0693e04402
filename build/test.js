// `npm test` runs every suite but `slow`; `npm test -- unit|slow|vendors [vitest args]` or `npm test -- e2e [playwright args]` runs one.
// `npm run soak -- [tasks] [seed]` runs the soak tests at full size.
import { join } from 'node:path';
import { bundleIfStale } from './bundle.js';
import { onDisplay, onOwnBus } from './display.js';
import { ensureRuntime } from './runtime.js';
import { fail, onLoopback, root, run } from './script.js';

const electron = ensureRuntime();
const vitest = [electron, join(root, 'node_modules/vitest/vitest.mjs'), 'run'];

/**
 * On Electron's Node, which is the runtime that ships.
 * @type {(args: string[]) => Promise<number>}
 */
function runVitest(args) {
  bundleIfStale(['main']);
  return run([...vitest, ...args], { ELECTRON_RUN_AS_NODE: '1' });
}

/** @type {Record<string, (args: string[]) => Promise<number>>} */
const suites = {
  unit: (args) => runVitest(['--project=shared', '--project=own', ...args]),
  slow: (args) => runVitest(['--project=slow', ...args]),
  // Other vendors' agents get no network but loopback, and next to no environment. Where that takes root, they skip.
  vendors(args) {
    bundleIfStale(['main']);
    const kept = ['PATH', 'HOME', 'XDG_CACHE_HOME', 'TROUPE_TEST_ALL_BACKENDS'].filter(
      (name) => process.env[name],
    );
    const env = [
      'env',
      '-i',
      'ELECTRON_RUN_AS_NODE=1',
      ...kept.map((name) => `${name}=${process.env[name]}`),
    ];
    return run(onLoopback([...env, ...vitest, '--project=vendors', ...args]));
  },
  e2e(args) {
    bundleIfStale();
    const playwright = join(root, 'node_modules/@playwright/test/cli.js');
    return run(onDisplay(onOwnBus([process.execPath, playwright, 'test', ...args])));
  },
};

const [only, ...args] = process.argv.slice(2);
if (only === 'soak') {
  const [tasks = '1000', seed = `${Date.now() % 1e6}`] = args;
  Object.assign(process.env, { SOAK_TASKS: tasks, SOAK_MERGES: '50', SOAK_SEED: seed });
  process.exit(await suites.slow?.(['--no-file-parallelism', 'soak.test.ts']));
}
/** @type {string[]} */
const failed = [];
/** @type {(...names: string[]) => Promise<void>} */
async function inTurn(...names) {
  for (const name of names) {
    const suite = suites[name] ?? fail(`There is no suite "${name}". Choose unit, slow, vendors or e2e.`);
    const status = await suite(args);
    if (status !== 0) failed.push(name);
  }
}
// The window's tests leave most of the processor idle, so the others run beside them.
await Promise.all(only ? [inTurn(only)] : [inTurn('e2e'), inTurn('unit', 'vendors')]);
if (failed.length > 0) fail(`Tests failed in: ${failed.join(', ')}.`);
