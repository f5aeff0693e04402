import { stripVTControlCharacters } from 'node:util';
import type { Backend } from '#backends/backend.ts';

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
      const head = kept.subarray(0, HEAD_BYTES);
      const binary = head.includes(0) || tail.includes(0);
      if (!binary && total <= HEAD_BYTES + TAIL_BYTES) return readable(kept);

      const what = total > kept.length ? `The first ${kept.length} bytes are` : 'The whole output is';
      const saved = await backend.writeTemporary('output', kept).then(
        (path) => ` ${what} in ${path}`,
        // The head and tail are still worth having when the disk is full.
        () => '',
      );
      if (binary) return `[${total} bytes of binary output.${saved}]`;
      const gap = `[… ${total - HEAD_BYTES - TAIL_BYTES} bytes left out.${saved} …]`;
      const firstWholeCharacter = tail.findIndex((byte) => byte >> 6 !== 0b10);
      return `${readable(head, { stream: true })}\n${gap}\n${readable(tail.subarray(firstWholeCharacter))}`;
    },
  };
}

/** With `stream`, a character that the end cuts in two is dropped. */
function readable(bytes: Buffer, options?: { stream: boolean }): string {
  return stripVTControlCharacters(new TextDecoder().decode(bytes, options)).trimEnd();
}
