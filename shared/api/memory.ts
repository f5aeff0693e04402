import { z } from 'zod';
import { type Memory, MEMORY_TARGETS } from '../memory.ts';
import { read, write } from './method.ts';

const profile = z.string();
const target = z.enum(MEMORY_TARGETS);
const text = z.string().trim().min(1).max(100_000);

/** The parts of an agent that a session reads once, when it begins. */
export type SnapshotPart = 'persona' | 'memory' | 'skills';

export const memoryApi = {
  'memory.show': read({ profile }).returns<Memory>(),
  'memory.add': write({ profile, target, text }).returns<null>(),
  /** `match` is an entry, or a part that only one entry has. */
  'memory.replace': write({ profile, target, match: text, text }).returns<null>(),
  'memory.remove': write({ profile, target, match: text }).returns<null>(),
  'memory.revert': write({ profile, change: z.int() }).returns<null>(),
  /** What the external memory would tell a new conversation. */
  'memory.recall': read({ profile }).returns<string>(),
  /** What has changed since a chat began, other than by its own hand. */
  'session.outdated': read({ profile, session: z.string() }).returns<SnapshotPart[]>(),
};
