import { join } from 'node:path';
import { requireDisplay } from './display.js';
import { ensureRuntime, windowFlags } from './runtime.js';
import { root, run } from './script.js';

const electron = ensureRuntime();
requireDisplay();
const cli = join(root, 'node_modules/electron-vite/bin/electron-vite.js');
process.exitCode = await run([process.execPath, cli, 'dev', '--watch', '--', ...windowFlags(electron)], {
  ELECTRON_EXEC_PATH: electron,
});
