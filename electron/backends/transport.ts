import type { Readable, Writable } from 'node:stream';
import type { Files, OnProgress, Terminal, TerminalSize } from './backend.ts';

/**
 * All that one kind of backend has to supply: a way to start `sh` on the remote side. It connects when it is first asked
 * to, and again after a drop.
 */
export interface Transport {
  /** Runs `sh -c script` with no terminal, as the leader of a new process group. */
  exec(script: string): Promise<Channel>;
  /** Runs `sh -c script` on a pseudo-terminal. Closing it hangs up. */
  openTerminal(script: string, size: TerminalSize): Promise<Terminal>;
  /** Does ahead of time what could make the first `exec` slow or need a person. */
  prepare?(onProgress: OnProgress): Promise<void>;
  /** Whether its container or sandbox is running. It starts none. */
  isUp?(): Promise<boolean>;
  /** A faster way to the files than through the shell, when the remote side offers one. */
  files?(): Promise<Partial<Files> | undefined>;
  /** The path of a ripgrep on the remote side, when the transport brings its own. */
  ripgrep?(): Promise<string>;
  /** A faster way than the shell's to kill every process that is marked with a scope. */
  endScope?(scope: string): Promise<void>;
  hasDaemons?(): Promise<boolean>;
  /** Kills the processes that have left the shell which started them, where those can be told from the person's. */
  endDaemons?(): Promise<void>;
  /** Lets go of the connection, container or sandbox, once every channel has closed. */
  close?(): Promise<void>;
}

/** One process on the remote side. Its streams carry any bytes, and it does not outlive this side for long. */
export interface Channel {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** The exit code, or null after a signal or a lost connection. It never rejects. */
  closed: Promise<number | null>;
  /** Gives up on a process that no longer answers. `closed` settles. */
  destroy(): void;
}
