import type { Readable, Writable } from 'node:stream';
import type { Terminal, TerminalSize } from './backend.ts';

interface TerminalStreams {
  input: Writable;
  output: Readable;
  /** Null after a signal or a lost connection. */
  closed: Promise<number | null>;
  resize(size: TerminalSize): Promise<unknown>;
  hangUp(): void;
}

/** As `ssh` exits when its connection is lost. */
const LOST = 255;

/** A terminal made of the streams of a remote pseudo-terminal. Failures to write or resize show as its exit. */
export function streamTerminal(remote: TerminalStreams): Terminal {
  const { input, output } = remote;
  input.on('error', () => {});
  output.setEncoding('utf8');
  // One at a time, so that the last size asked for is the one that stays.
  let resized: Promise<unknown> = Promise.resolve();
  return {
    write: (text) => void input.write(text),
    resize: (size) => void (resized = resized.then(() => remote.resize(size)).catch(() => {})),
    pause: () => void output.pause(),
    resume: () => void output.resume(),
    onData: (listener) => void output.on('data', listener),
    onExit: (listener) => void remote.closed.then((code) => listener(code ?? LOST)),
    close: async () => remote.hangUp(),
  };
}
