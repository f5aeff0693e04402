// What an agent keeps from one conversation to the next.

/** `memory` is MEMORY.md, the agent's own notes. `user` is USER.md, what it knows of the person. */
export const MEMORY_TARGETS = ['memory', 'user'] as const;

export type MemoryTarget = (typeof MEMORY_TARGETS)[number];

export const MEMORY_PROVIDERS = ['honcho'] as const;

/** One entry added (no `before`), removed (no `after`) or rewritten. */
export interface MemoryEdit {
  target: MemoryTarget;
  before: string | null;
  after: string | null;
}

export interface MemoryChange extends MemoryEdit {
  id: number;
  at: number;
  /** The chat or task that made it, or null for the person. `title` is null once that session is deleted. */
  session: string | null;
  title: string | null;
  task: string | null;
}

export interface MemoryEntry {
  text: string;
  /** The change that wrote this text. Null when it was written in the file itself. */
  change: MemoryChange | null;
}

export interface MemoryFile {
  target: MemoryTarget;
  path: string;
  entries: MemoryEntry[];
  /** Characters. */
  used: number;
  limit: number;
}

export interface Memory {
  files: MemoryFile[];
  /** The latest, newest first. */
  changes: (MemoryChange & { revertible: boolean })[];
}
