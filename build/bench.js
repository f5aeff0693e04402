// `npm run bench` measures every row of test/bench; `npm run bench -- cold step` measures those named.
import { join } from 'node:path';
import { bundleIfStale } from './bundle.js';
import { onDisplay, onOwnBus } from './display.js';
import { ensureRuntime } from './runtime.js';
import { onLoopback, root, run } from './script.js';

const electron = ensureRuntime();
bundleIfStale();
const vitest = [
  join(root, 'node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  'test/bench/vitest.config.ts',
];
const rows = process.argv.slice(2).map((name) => `${name}.row.ts`);
// Other vendors' agents call home, so the rows compare with them only where there is no way out.
const command = onLoopback(onDisplay(onOwnBus([electron, ...vitest, ...rows])));
process.exit(await run(command, { ELECTRON_RUN_AS_NODE: '1' }));
