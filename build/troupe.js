#!/usr/bin/env node
// The `troupe` command. With no arguments it opens the app.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run } from './script.js';

const args = process.argv.slice(2);
const cli = join(root, 'out/main/cli.js');

// In an agent's shell the command only reads, so there it prints its help instead.
if (args.length === 0 && !process.env.TROUPE_PROFILE) {
  const { openApp } = await import('./open-app.js');
  process.exit(await openApp([]));
}

if (!existsSync(cli)) (await import('./bundle.js')).bundle(['main']);

if (Number.parseInt(process.versions.node) >= 22) {
  await import(pathToFileURL(cli).href);
} else {
  // better-sqlite3 crashes Node 20, so the command runs on Electron's Node instead.
  const { ensureRuntime } = await import('./runtime.js');
  process.exitCode = await run([ensureRuntime({ quiet: true }), cli, ...args], { ELECTRON_RUN_AS_NODE: '1' });
}
