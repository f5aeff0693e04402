// What a live run knows of its subagents beyond their stored records.
import { createWaiters } from '#host/base/utils/waiters.ts';
import type { Run } from '#host/runs/run.ts';

interface Family {
  /** Those that are at work, by id: each resolves when that one has ended or paused. */
  working: Map<string, Promise<void>>;
  /** Those that wait for the person. */
  parked: Set<string>;
}

const families = new WeakMap<Run, Family>();

export function familyOf(run: Run): Family {
  const family = families.get(run) ?? { working: new Map(), parked: new Set() };
  families.set(run, family);
  return family;
}

/** The runs that wait for their subagents. */
export const parentsWaiting = createWaiters<Run>();
