import { z } from 'zod';
import { type Forgetting, type Lesson, type Memory, MEMORY_TARGETS } from '../memory.ts';
import { read, write } from './method.ts';

const profile = z.string();
/** With neither, it is the team's. */
const owner = { profile: profile.optional(), project: z.string().optional() };
const target = z.enum(MEMORY_TARGETS);
const text = z.string().trim().min(1).max(100_000);

/** The parts of an agent that a session reads once, when it begins. */
export type SnapshotPart = 'persona' | 'memory' | 'skills';

export const memoryApi = {
  'memory.show': read(owner).returns<Memory>(),
  'memory.add': write({ ...owner, target, text }).returns<null>(),
  /** `match` is an entry, or a part that only one entry has. */
  'memory.replace': write({ ...owner, target, match: text, text }).returns<null>(),
  'memory.remove': write({ ...owner, target, match: text }).returns<null>(),
  'memory.revert': write({ ...owner, change: z.int() }).returns<null>(),
  /** What a task's agents wrote to memory and skills, or proposed, that is still there. */
  'task.lessons': read({ id: z.string() }).returns<Lesson[]>(),
  'task.forget': write({ id: z.string() }).returns<Forgetting>(),
  /** What the external memory would tell a new conversation. */
  'memory.recall': read({ profile }).returns<string>(),
  /** What has changed since a chat began, other than by its own hand. */
  'session.outdated': read({ profile, session: z.string() }).returns<SnapshotPart[]>(),
};
