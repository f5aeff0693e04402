// Chinese and Japanese PDFs often name a character map and leave it out. The maps are bundled as modules,
// since the page may fetch nothing and an installed copy has no pdfjs-dist folder.
const MAPS = import.meta.glob<string>('./*.bcmap', {
  base: '../node_modules/pdfjs-dist/cmaps',
  query: '?url&inline',
  import: 'default',
  exhaustive: true,
});

/** PDF.js's `BinaryDataFactory`. */
export class CharacterMaps {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const url = await MAPS[`./${filename}`]?.();
    if (!url) throw new Error(`${filename} is not bundled.`);
    return Uint8Array.from(atob(url.slice(url.indexOf(',') + 1)), (byte) => byte.charCodeAt(0));
  }
}
