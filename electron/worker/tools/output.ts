import { stripVTControlCharacters } from 'node:util';
import type { Backend } from '#backends/backend.ts';
import { decodeText, shownEnd, shownText, UTF8 } from '#files/text.ts';

const HEAD_BYTES = 10_000;
const TAIL_BYTES = 20_000;
const SPILL_BYTES = 4 * 1024 * 1024;

/** A command's output, in bounded memory however much it prints. */
export interface Output {
  add(chunk: Buffer): void;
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

    async render(backend) {
      const kept = Buffer.concat(start);
      const decoded = total === kept.length ? decodeText(kept) : null;
      // Text in another encoding is cut as UTF-8, where it is plain where a character begins.
      const converted = decoded && decoded.encoding !== UTF8.encoding ? Buffer.from(decoded.text) : undefined;
      const head = (converted ?? kept).subarray(0, HEAD_BYTES);
      const end = converted?.subarray(-TAIL_BYTES) ?? tail;
      const leftOut = (converted?.length ?? total) - HEAD_BYTES - TAIL_BYTES;
      const binary = head.includes(0) || end.includes(0);
      if (!binary && leftOut <= 0) return readable(decoded?.text ?? kept.toString());

      const what = total > kept.length ? `The first ${kept.length} bytes are` : 'The whole output is';
      const saved = await backend.writeTemporary('output', kept).then(
        (path) => ` ${what} in ${path}`,
        // The head and tail are still worth having when the disk is full.
        () => '',
      );
      if (binary) return `[${total} bytes of binary output.${saved}]`;
      const gap = `[… ${leftOut} bytes left out.${saved} …]`;
      return `${readable(shownText(head, { isCut: true }))}\n${gap}\n${readable(shownEnd(end))}`;
    },
  };
}

const readable = (text: string): string => stripVTControlCharacters(text).trimEnd();
