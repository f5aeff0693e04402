import type { Readable, Writable } from 'node:stream';
import type { ShellState } from '#shared/backend.ts';
import type { Phrase } from '#shared/refusal.ts';

export type OnProgress = (doing: Phrase) => void;

/** Where one conversation's commands run and its files are. Nothing starts until it is first used. */
export interface Backend {
  /** Connects and fetches the image now, so that no command's time limit pays for that. */
  prepare(onProgress: OnProgress): Promise<void>;
  /** Starts a command in the shell's directory, with its exports. */
  start(command: string, options: JobOptions): Job;
  /** Starts a program to talk to, in the workspace and apart from the shell. It ends with the backend at the latest. */
  spawn(command: string, env?: Record<string, string>): Promise<Program>;
  /** Makes a path absolute: a relative one follows the shell's directory, and `~` is the remote side's home. */
  resolve(path: string): Promise<string>;
  files: Files;
  /** Streams `path:line:text` for each match, or the path of each file. */
  search(query: SearchQuery, onOutput: (chunk: Buffer) => void): Promise<Job>;
  /** Writes a file that only this user can read and that lasts until `close`, and gives its path. */
  writeTemporary(name: string, content: Uint8Array): Promise<string>;
  /** Opens an interactive shell for a person, or else `command`, in the shell's directory. */
  openTerminal(size: TerminalSize, command?: string): Promise<Terminal>;
  /** Proves that the remote side answers, and says who and where it is. */
  describe(): Promise<BackendDescription>;
  /** Null until a command has run, unless the backend was opened with a state. */
  shellState(): ShellState | null;
  /** Whether anything that a command started is still running, also a process that it detached. */
  hasProcesses(): Promise<boolean>;
  /** Ends all that its commands have started. The shell keeps its directory and exports, and can run more. */
  endProcesses(): Promise<void>;
  /** Puts the shell in a directory, with no exports. */
  resetShell(cwd: string): void;
  /** In a sandbox, ends what commands have left running apart from any job. */
  endDaemons(): Promise<void>;
  /** Ends everything that the backend started. */
  close(): Promise<void>;
}

export interface Program {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** The exit code, or null after a signal or a lost connection. It never rejects. */
  closed: Promise<number | null>;
  /** Kills it, with all that it started. */
  end(): Promise<void>;
}

export interface BackendDescription {
  user: string;
  os: string;
  folder: string;
}

export interface JobOptions {
  /** Takes stdout and stderr, in the order that they were written. */
  onOutput(chunk: Buffer): void;
  /** An absolute path, for this command only. */
  workdir?: string;
  /** `foreground` has no stdin, and later commands get its directory and exports. `background` is the reverse. */
  mode: 'foreground' | 'background';
}

export interface Job {
  /** Rejects when the command could not start, or the shell was lost under it. */
  ended: Promise<JobEnd>;
  /** Sends text to a background job's stdin. */
  write(text: string): void;
  /** Kills the command's whole tree. `ended` settles once it is dead. */
  stop(): void;
}

export type JobEnd = { kind: 'exited'; code: number } | { kind: 'stopped' };

/** Paths are absolute, and symbolic links are followed. */
export interface Files {
  /** Null when nothing is there. `special` is a pipe, socket or device, which a read could wait on for ever. */
  stat(path: string): Promise<FileInfo | null>;
  /** The file's first `limit` bytes. */
  read(path: string, limit: number): Promise<Buffer>;
  /** Makes missing folders, and keeps an existing file's mode. */
  write(path: string, content: Uint8Array): Promise<void>;
  /** A folder's names, with a slash after those of folders. */
  list(path: string): Promise<string[]>;
}

export type FileInfo = { kind: 'file'; size: number } | { kind: 'folder' } | { kind: 'special' };

export interface SearchQuery {
  /** An absolute path. */
  path: string;
  /** A regular expression. Without one, the files are listed. */
  pattern?: string;
  glob?: string;
  /** Lists only the files that end in one of these, in any case. */
  extensions?: string[];
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface Terminal {
  write(text: string): void;
  resize(size: TerminalSize): void;
  /** Flow control: while paused, a program that prints is made to wait. */
  pause(): void;
  resume(): void;
  onData(listener: (text: string) => void): void;
  onExit(listener: (code: number) => void): void;
  /** Ends the shell and what it started. */
  close(): Promise<void>;
}
