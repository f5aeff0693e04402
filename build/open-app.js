import { bundleIfStale } from './bundle.js';
import { requireDisplay } from './display.js';
import { ensureRuntime, windowFlags } from './runtime.js';
import { root, run } from './script.js';

/** @type {(args: string[]) => Promise<number>} */
export function openApp(args) {
  const electron = ensureRuntime();
  requireDisplay();
  bundleIfStale();
  return run([electron, ...windowFlags(electron), root, ...args], { ELECTRON_RUN_AS_NODE: undefined });
}
