// What the tour's script is made of. Its moves are fixed, but what the agents write comes from what their tools returned.
import type { Phrase } from '#shared/refusal.ts';

export interface Move {
  text: string;
  calls: { name: string; args: unknown }[];
}

/** What an agent has to go on. */
export interface Seen {
  /** The project's folder. */
  project: string;
  /** The last file that it has read, without line numbers. */
  file: string;
  /** What its last command printed. */
  output: string;
  /** All that it has been told: messages and results. */
  heard: string;
  /** Picks the wording in the language of its task. */
  say(this: void, en: string, zh: string): string;
}

/** Each is null when what it needs is missing. */
export type Moves = ((seen: Seen) => Move | null)[];

export interface Stage {
  assignee: string;
  title: Phrase;
  body: Phrase;
  check: string;
  work: Moves;
  /** What the reviewer does, each time that the work is handed in. */
  review: Moves;
}

export const move = (text: string, name: string, ...each: object[]): Move | null =>
  each.length > 0 ? { text, calls: each.map((args) => ({ name, args })) } : null;

export const run = (text: string, command: string): Move | null => move(text, 'terminal', { command });

export const read = (text: string, path: string): Move | null => move(text, 'read_file', { path });

export const finish = (summary: string, ...artifacts: string[]): Move | null =>
  move('', 'kanban_complete', { summary, artifacts });

export const sendBack = (reason: string): Move | null => move('', 'kanban_request_changes', { reason });

export const matches = (text: string, pattern: RegExp): string[][] =>
  Array.from(text.matchAll(pattern), (match) => match.slice(1));
