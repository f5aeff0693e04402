import { createRequire } from 'node:module';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'electron-vite';

// Packages under `dependencies` stay on disk because they hold binaries; every other one is bundled.
const targets = {
  main: {
    // The package's ES build declares a `__dirname`, which clashes with the one that electron-vite adds.
    resolve: { alias: { '@discordjs/ws': createRequire(import.meta.url).resolve('@discordjs/ws') } },
    build: {
      rolldownOptions: {
        input: {
          index: 'electron/main/index.ts',
          cli: 'electron/cli/index.ts',
          worker: 'electron/worker/index.ts',
        },
        // Discord's SDK would load it for a compression that is never asked for.
        external: ['zlib-sync'],
        // Every process reads its chunks at each start, and half of an SDK is its documentation.
        output: { comments: { jsdoc: false } },
      },
    },
  },
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { rolldownOptions: { input: 'electron/preload/index.ts', output: { format: 'cjs' } } },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), tailwindcss()],
    // The page comes from disk, so a large chunk costs no download, but each file costs a call to the main process.
    build: {
      minify: true,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        input: 'renderer/index.html',
        output: { codeSplitting: { groups: [{ name: 'app', tags: ['$initial'] }] } },
      },
    },
  },
} satisfies UserConfig;

// build/bundle.js names the targets that are out of date.
const wanted = process.env.TROUPE_BUILD_TARGETS?.split(',');

export default defineConfig(
  Object.fromEntries(Object.entries(targets).filter(([name]) => wanted?.includes(name) ?? true)),
);
