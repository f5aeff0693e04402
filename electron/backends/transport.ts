import type { Readable, Writable } from 'node:stream';
import type { Files, Terminal, TerminalSize } from './backend.ts';

/** All that one kind of backend has to supply: a way to start `sh` on the far side. */
export interface Transport {
  /** Runs `sh -c script` with no terminal, as the leader of a new process group. */
  exec(script: string): Promise<Channel>;
  /** Runs `sh -c script` on a pseudo-terminal. Closing it hangs up. */
  openTerminal(script: string, size: TerminalSize): Promise<Terminal>;
  /** A faster way to the files than through the shell. */
  files?: Files;
  /** The path of a ripgrep on the far side, when the transport brings its own. */
  ripgrep?(): Promise<string>;
  /** A faster way than the shell's to kill every process that is marked with a scope. */
  endScope?(scope: string): Promise<void>;
  /** Lets go of the connection, container or sandbox, once every channel has closed. */
  close?(): Promise<void>;
}

/** One process on the far side. Its streams carry any bytes, and it sees the end of `stdin` if this side dies. */
export interface Channel {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** The exit code, or null after a signal or a lost connection. It never rejects. */
  closed: Promise<number | null>;
  /** Gives up on a process that no longer answers. `closed` settles. */
  destroy(): void;
}
