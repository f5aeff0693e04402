import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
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

// Node's types leave it to the DOM's.
declare const WebAssembly: {
  Module: { new (bytes: Buffer): object; exports(module: object): { name: string }[] };
};

/** Vite's own import of WebAssembly awaits at the top level, which CommonJS cannot, and Node's prints a warning. */
const inlineWasm: Plugin = {
  name: 'inline-wasm',
  enforce: 'pre',
  load(id) {
    if (!id.endsWith('_bg.wasm')) return null;
    const bytes = readFileSync(id);
    const glue = `./${basename(id, '.wasm')}.js`;
    const names = WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map(({ name }) => name);
    return `import * as glue from '${glue}';
      const compiled = new WebAssembly.Module(Buffer.from('${bytes.toString('base64')}', 'base64'));
      export const { ${names.join()} } = new WebAssembly.Instance(compiled, { '${glue}': glue }).exports;`;
  },
};

/** The licences of bundled packages ask for their text to go with the code. */
const license = { fileName: 'LICENSES.md' };

// Packages under `dependencies` stay on disk because they hold binaries; every other one is bundled.
const targets = {
  main: {
    plugins: [commonJsFolder, inlineWasm],
    build: {
      license,
      rolldownOptions: {
        input: {
          index: 'electron/main/index.ts',
          cli: 'electron/cli/index.ts',
          worker: 'electron/worker/index.ts',
          converter: 'electron/files/documents/index.ts',
          packer: 'electron/files/packer/index.ts',
        },
        external: [
          // Discord's SDK would load it for a compression that is never asked for.
          'zlib-sync',
          // officeparser's means to read and write PDFs and to recognise text in images, which it is not used for.
          /^(pdfjs-dist(\/legacy\/.*)?|tesseract\.js|puppeteer|pdf-lib|@pdf-lib\/fontkit)$/,
        ],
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
      license,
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
