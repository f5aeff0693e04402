import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { decodeText } from '#files/text.ts';
import { fenced, paragraphs } from '#shared/text.ts';
import { markdownReader } from './markdown.ts';

/** Jupyter stores text whole, or as a list of lines. */
const text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]).optional();

const output = z.object({
  text,
  traceback: z.array(z.string()).optional(),
  data: z.object({ 'text/plain': text, 'image/png': text, 'image/jpeg': text }).optional(),
});

const notebook = z.object({
  metadata: z.object({ language_info: z.object({ name: z.string() }).optional() }).optional(),
  cells: z.array(z.object({ cell_type: z.string(), source: text, outputs: z.array(output).default([]) })),
});

export const notebookReader = markdownReader(async (_name, bytes) => {
  const { metadata, cells } = notebook.parse(JSON.parse(decodeText(bytes).text));
  const pictures = new Map<string, string>();
  function describe({ text: printed, traceback, data }: z.output<typeof output>): string | undefined {
    const picture = data?.['image/png'] ?? data?.['image/jpeg'];
    if (picture) {
      const name = `output${pictures.size + 1}.${data?.['image/png'] ? 'png' : 'jpg'}`;
      pictures.set(name, picture);
      return `![Output](${name})`;
    }
    const shown = printed ?? traceback?.join('\n') ?? data?.['text/plain'];
    return shown && fenced(stripVTControlCharacters(shown), 'output');
  }
  const parts = cells.flatMap(({ cell_type: type, source = '', outputs }, index) => [
    `**Cell ${index + 1}**`,
    type === 'markdown' ? source : fenced(source, metadata?.language_info?.name),
    ...outputs.map(describe),
  ]);
  return { markdown: paragraphs(...parts), pictures };
});
