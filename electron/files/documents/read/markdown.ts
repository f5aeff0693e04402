// The reader for a format that is turned into Markdown, whole.
import type { Language } from '#shared/desktop.ts';
import { noSuchPart } from './faults.ts';
import { PAGE_CHARACTERS, type Reader } from './reader.ts';

export interface Converted {
  markdown: string;
  /** In Base64, by the names that the Markdown has for them. */
  pictures: Map<string, string>;
}

/** A paragraph is one line, unless it is longer than this. */
const PIECE = /.{1,10000}/gsu;
const PREVIEW_CHARACTERS = 500_000;

const linesOf = ({ markdown }: Converted): string[] =>
  markdown
    .trim()
    .split('\n')
    .flatMap((line) => line.match(PIECE) ?? '');

export const markdownReader = (
  convert: (name: string, bytes: Buffer, language?: Language) => Promise<Converted>,
): Required<Reader> => ({
  async read(name, bytes, { offset, limit = Infinity, image }) {
    const converted = await convert(name, bytes);
    const { pictures } = converted;
    if (image) {
      const data = pictures.get(image) ?? [...pictures.values()][Number(image) - 1];
      const names = [...pictures.keys()].join(', ') || 'none';
      if (!data) throw noSuchPart(`${name} has no picture ${image}. Its pictures: ${names}.`);
      return (await import('./image.ts')).showImage(image, Buffer.from(data, 'base64'));
    }
    if (!converted.markdown.trim()) return { text: `${name} holds no text.` };
    const lines = linesOf(converted);
    const first = offset || 1;
    if (first > lines.length) throw noSuchPart(`${name} ends at line ${lines.length}.`);
    let room = PAGE_CHARACTERS;
    const page = lines.slice(first - 1, first - 1 + limit).filter((line) => (room -= line.length + 1) >= 0);
    const count = page.length;
    const next = first + count;
    const picture = pictures.keys().find((it) => page.some((line) => line.includes(it)));
    if (picture) page.push(`[To see a picture, give its name, as in image: "${picture}".]`);
    if (next <= lines.length)
      page.push(`[Lines ${first}-${next - 1} of ${lines.length}. Go on with offset ${next}.]`);
    return { text: page.join('\n'), display: { kind: 'lines', count } };
  },

  async *lines(name, bytes) {
    // Without Markdown's escapes, which the document does not have.
    for (const [index, line] of linesOf(await convert(name, bytes)).entries())
      yield [String(index + 1), line.replaceAll(/\\([^\w\s]|_)/g, '$1').replaceAll('&lt;', '<')];
  },

  async preview(name, bytes, language) {
    const { markdown, pictures } = await convert(name, bytes, language);
    return {
      kind: 'converted',
      text: markdown.slice(0, PREVIEW_CHARACTERS),
      cut: markdown.length > PREVIEW_CHARACTERS,
      pictures: Object.fromEntries(pictures),
    };
  },
});
