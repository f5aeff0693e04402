// `npm test` runs both suites; `npm test -- unit [vitest args]` or `npm test -- e2e [playwright args]` runs one.
// `npm run soak -- [tasks] [seed]` runs the soak tests at full size.
import { join } from 'node:path';
import { bundleIfStale } from './bundle.js';
import { onDisplay, onOwnBus } from './display.js';
import { ensureRuntime } from './runtime.js';
import { fail, root, run } from './script.js';

const electron = ensureRuntime();

/** @type {Record<string, (args: string[]) => Promise<number>>} */
const suites = {
  // On Electron's Node, which is the runtime that ships.
  unit(args) {
    bundleIfStale(['main']);
    const vitest = join(root, 'node_modules/vitest/vitest.mjs');
    return run([electron, vitest, 'run', ...args], { ELECTRON_RUN_AS_NODE: '1' });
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
  process.exit(await suites.unit?.(['--no-file-parallelism', 'soak.test.ts']));
}
for (const name of only ? [only] : Object.keys(suites)) {
  const suite = suites[name] ?? fail(`There is no suite "${name}". Choose unit or e2e.`);
  const status = await suite(args);
  if (status !== 0) process.exit(status);
}
