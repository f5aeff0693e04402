// A script on a remote pseudo-terminal says which device that is, and how it ended, in marks among its output.
import { PassThrough, type Readable } from 'node:stream';
import { uniqueId } from '../shell/lane.ts';
import { markReader } from '../shell/marks.ts';

export interface TtyReport {
  /** Shell code that starts the output. Whatever came before, such as a prompt, is dropped. */
  begin: string;
  /** Shell code that ends the output with the last command's exit code. */
  end: string;
  take(this: void, chunk: Uint8Array): void;
  /** For when the pseudo-terminal has gone, whether or not the script said so. */
  finish(this: void, code: number | null): void;
  /** Null if it finished before it began. */
  device: Promise<string | null>;
  output: Readable;
  closed: Promise<number | null>;
}

export function ttyReport(): TtyReport {
  const token = uniqueId();
  const device = Promise.withResolvers<string | null>();
  const closed = Promise.withResolvers<number | null>();
  const output = new PassThrough();
  let begun = false;

  function finish(code: number | null): void {
    device.resolve(null);
    closed.resolve(code);
    output.end();
  }

  const read = markReader(token, {
    onData: (chunk) => begun && output.writable && output.write(chunk),
    onMark([word, detail = '']) {
      begun = true;
      if (word === 'begin') device.resolve(detail.trim());
      else finish(Number(detail));
    },
  });

  return {
    begin: String.raw`printf '\036${token}begin %s\n' "$(tty)"`,
    end: String.raw`printf '\036${token}end %s\n' $?`,
    take: (chunk) => read(Buffer.from(chunk)),
    finish,
    device: device.promise,
    output,
    closed: closed.promise,
  };
}
