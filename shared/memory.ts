// What agents keep from one conversation to the next.

/** `memory` is MEMORY.md, the agent's own notes. `user` is USER.md, what it knows of the person. */
export const OWN_TARGETS = ['memory', 'user'] as const;

/** Every agent reads `team`, and whoever works in a project reads its `project`. */
export const MEMORY_TARGETS = [...OWN_TARGETS, 'team', 'project'] as const;

export type OwnTarget = (typeof OWN_TARGETS)[number];
export type MemoryTarget = (typeof MEMORY_TARGETS)[number];

/** An agent's memory, a project's notes, or with neither the team's memory. */
export interface MemoryOwner {
  profile?: string;
  project?: string;
}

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
  /** The change that this one took back. */
  reverts: number | null;
  /** The agent and its chat or task that made it, or null for the person. `title` is null once that session is deleted. */
  profile: string | null;
  session: string | null;
  title: string | null;
  task: string | null;
}

export interface MemoryEntry {
  text: string;
  /** The change that wrote this text. Null when it was written in the file itself, or imported. */
  change: MemoryChange | null;
}

export interface MemoryFile {
  target: MemoryTarget;
  /** Null for what the team shares, which is in no file. */
  path: string | null;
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

/** A change to the team's memory or to a project's notes that waits for the person's yes. */
export interface MemoryProposal extends Omit<MemoryEdit, 'target'> {
  project: string | null;
  /** The chat or task that wants it. Null when it came in an archive. */
  from: { session: string; task: string | null } | null;
}

/** Something that a task wrote: an entry's text, or a skill's name. */
export interface Lesson {
  kind: MemoryTarget | 'skill' | 'proposal';
  text: string;
}

export interface Forgetting {
  forgotten: Lesson[];
  /** What could not be taken back, since somebody has built on it. */
  kept: Lesson[];
}
