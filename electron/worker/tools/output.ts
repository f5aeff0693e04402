import { stripVTControlCharacters } from 'node:util';
import type { Backend } from '#backends/backend.ts';
import { decodeText } from '#files/text.ts';

const HEAD_BYTES = 10_000;
const TAIL_BYTES = 20_000;
const SPILL_BYTES = 4 * 1024 * 1024;

/** A command's output, in bounded memory however much it prints. */
export interface Output {
  add(chunk: Buffer): void;
  /** Its end so far, as a terminal would show it. */
  latest(): string;
  /** What the model is told. When that is not all of it, the start is saved to a file on the backend. */
  render(backend: Backend): Promise<string>;
}

export function collectOutput(): Output {
  const start: Buffer[] = [];
  let tail: Buffer = Buffer.alloc(0);
  let total = 0;

  return {
    add(chunk) {
      if (total < SPILL_BYTES) start.push(chunk.subarray(0, SPILL_BYTES - total));
      tail = (chunk.length < TAIL_BYTES ? Buffer.concat([tail, chunk]) : chunk).subarray(-TAIL_BYTES);
      total += chunk.length;
    },

    latest: () => asOnTerminal(decodeText(tail, { start: start[0], isCut: true }).text),

    async render(backend) {
      const kept = Buffer.concat(start);
      const isCut = total > kept.length;
      // It is cut as UTF-8, whatever it came in.
      const text = Buffer.from(decodeText(kept, { isCut }).text);
      const head = text.subarray(0, HEAD_BYTES);
      const end = isCut ? Buffer.from(decodeText(tail, { start: kept }).text) : text.subarray(-TAIL_BYTES);
      const leftOut = (isCut ? total : text.length) - HEAD_BYTES - TAIL_BYTES;
      const binary = head.includes(0) || end.includes(0);
      if (!binary && leftOut <= 0) return readable(text.toString());

      const what = isCut ? `The first ${kept.length} bytes are` : 'The whole output is';
      const saved = await backend.writeTemporary('output', kept).then(
        (path) => ` ${what} in ${path}`,
        // The head and tail are still worth having when the disk is full.
        () => '',
      );
      if (binary) return `[${total} bytes of binary output.${saved}]`;
      const gap = `[… ${leftOut} bytes left out.${saved} …]`;
      // A cut may fall inside a character.
      const [first, last] = [head.toString().replace(/\uFFFD$/, ''), end.toString().replace(/^\uFFFD+/, '')];
      return `${readable(first)}\n${gap}\n${readable(last)}`;
    },
  };
}

const readable = (text: string): string => stripVTControlCharacters(text).trimEnd();

/** A carriage return starts its line again. */
export const asOnTerminal = (text: string): string => readable(text).replaceAll(/^[^\n]*\r(?!\n)/gm, '');
