import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'electron-vite';
import type { Plugin } from 'vite';

/** People's aliases and services name out/main/cli.js, so the folder says what its `.js` files are. */
const commonJsFolder: Plugin = {
  name: 'commonjs-folder',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
};

// Packages under `dependencies` stay on disk because they hold binaries; every other one is bundled.
const targets = {
  main: {
    plugins: [commonJsFolder],
    build: {
      rolldownOptions: {
        input: {
          index: 'electron/main/index.ts',
          cli: 'electron/cli/index.ts',
          worker: 'electron/worker/index.ts',
        },
        // Discord's SDK would load it for a compression that is never asked for.
        external: ['zlib-sync'],
        // unpdf looks for its character maps with `import.meta`, and is given them instead.
        checks: { emptyImportMeta: false },
        output: {
          // Importing one of Node's modules loads all that it would have loaded on demand, and requiring it does not.
          format: 'cjs',
          // Electron goes by the app's own package.json, which says ES modules.
          entryFileNames: ({ name }) => (name === 'index' ? 'index.cjs' : '[name].js'),
          chunkFileNames: '[name]-[hash].js',
          // Every process reads its chunks at each start, and half of an SDK is its documentation.
          comments: { jsdoc: false },
        },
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
