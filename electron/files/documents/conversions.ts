// All that the converter does. Each format's library is loaded by the first file that needs it.
import type { Language } from '#shared/desktop.ts';
import { documentKindOf, type Part } from '#shared/documents.ts';
import { type Answer, Refusal } from '#shared/refusal.ts';
import type { Image, ToolResult } from '#shared/session.ts';
import type { SheetsToWrite } from '#shared/sheets.ts';
import type { Preview } from '#shared/workspace.ts';
import { damaged, oldFormat } from './read/faults.ts';
import type { Reader } from './read/reader.ts';

const READERS = {
  pdf: async () => (await import('./read/pdf.ts')).pdfReader,
  prose: async () => (await import('./read/prose.ts')).proseReader,
  sheets: async () => (await import('./read/sheets.ts')).sheetsReader,
  notebook: async () => (await import('./read/notebook.ts')).notebookReader,
  image: async () => (await import('./read/image.ts')).imageReader,
};

/** What a library throws at a file becomes one plain answer. */
const plainly = <T>(name: string, work: Promise<T>): Promise<T> =>
  work.catch((error: unknown) => {
    throw error instanceof Refusal ? error : damaged(name);
  });

async function reading<T>(name: string, work: (reader: Reader) => Promise<T>): Promise<T> {
  const kind = documentKindOf(name) ?? 'image';
  if (kind === 'old') throw oldFormat(name);
  return plainly(name, work(await READERS[kind]()));
}

export const conversions = {
  read: (name: string, bytes: Buffer, part: Part): Promise<ToolResult> =>
    reading(name, (reader) => reader.read(name, bytes, part)),

  /** The first `most` lines that match, each as `place:text`. */
  search: (name: string, bytes: Buffer, pattern: RegExp, most: number): Promise<string[]> =>
    reading(name, async (reader) => {
      const found: string[] = [];
      for await (const [place, text] of reader.lines?.(name, bytes) ?? []) {
        if (pattern.test(text) && found.push(`${place}:${text}`) === most) break;
      }
      return found;
    }),

  preview: (name: string, bytes: Buffer, language: Language = 'en'): Promise<Preview> =>
    reading(name, async (reader) => reader.preview?.(name, bytes, language) ?? { kind: 'binary' }),

  /** All of it, for a PDF that is in no file. */
  pdfText: async (name: string, bytes: Buffer): Promise<string> =>
    plainly(name, (await import('./read/pdf.ts')).wholeText(name, bytes)),

  fitImage: async (name: string, bytes: Buffer): Promise<Image> =>
    (await (await import('./read/image.ts')).fitImage(name, bytes)).image,

  /** The addresses of the pictures that `makeDocx` has to be given. */
  picturesIn: async (_name: string, markdown: string): Promise<string[]> =>
    (await import('./write/markdown.ts')).parseMarkdown(markdown).pictures,

  makeDocx: async (_name: string, markdown: string, pictures: Map<string, Buffer>): Promise<Buffer> =>
    (await import('./write/docx.ts')).makeDocx(markdown, pictures),

  makeXlsx: async (_name: string, sheets: SheetsToWrite): Promise<Buffer> =>
    (await import('./write/xlsx.ts')).makeXlsx(sheets),
};

export type Conversions = typeof conversions;

export interface ConverterFunctions {
  convert(name: keyof Conversions, args: unknown[]): Promise<Answer<unknown>>;
}
