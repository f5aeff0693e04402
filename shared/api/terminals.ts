// The person's own shells. The host keeps them and their screens, so they outlive a window.
import { z } from 'zod';
import { PRESET_NAMES } from '../runtime-names.ts';
import { act, read } from './method.ts';

const id = z.string();
const size = z.strictObject({ columns: z.int().min(2).max(2000), rows: z.int().min(1).max(1000) });

/** An agent's working folder, or wherever one of its chats works; or a task's workspace. */
const place = z.union([
  z.strictObject({ profile: z.string(), session: z.string().optional() }),
  z.strictObject({ task: z.string() }),
  /** In place of a shell, the sign-in of the agent's runtime, or of that preset. */
  z.strictObject({ profile: z.string(), signIn: z.union([z.literal(true), z.enum(PRESET_NAMES)]) }),
]);

export type TerminalPlace = z.output<typeof place>;

export const SCROLLBACK_LINES = 5000;

export interface TerminalInfo {
  id: string;
  /** Whose backend it runs on. */
  profile: string;
  backend: string;
  /** The title of the task whose workspace it opened in. */
  taskTitle: string | null;
  folder: string;
  /** Set when the shell has failed. One that ends well is closed at once. */
  exitCode: number | null;
}

export interface TerminalOutput {
  text: string;
  /** Where the next read starts. */
  end: number;
  /** Set when `text` redraws the whole screen and its scrollback, at this size. */
  redraw: z.output<typeof size> | null;
}

export const terminalApi = {
  /** Oldest first. */
  'terminal.list': read({}).returns<TerminalInfo[]>(),
  'terminal.open': act({ place }).returns<TerminalInfo>(),
  /** Acknowledges the output before `from`, and gives the rest. A reader starts with null. */
  'terminal.read': act({ id, from: z.int().nullable() }).returns<TerminalOutput>(),
  'terminal.write': act({ id, text: z.string().max(1_000_000) }).returns<null>(),
  'terminal.resize': act({ id, size }).returns<null>(),
  'terminal.close': act({ id }).returns<null>(),
};
