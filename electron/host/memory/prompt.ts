import { MEMORY_TARGETS, type MemoryTarget } from '#shared/memory.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { joinEntries, readNotes, sizeOf } from './file.ts';

const HEADINGS: Record<MemoryTarget, string> = {
  memory: 'Your memory',
  user: 'What you know of the person',
};

/** One file as the model reads it. Only an edit by hand can take it past its limit, and then the rest is left out. */
export function notesText(profiles: Profiles, profile: string, target: MemoryTarget): string | undefined {
  const { entries, limit } = readNotes(profiles, profile, target);
  if (entries.length === 0) return undefined;
  const shown = Array.from(joinEntries(entries)).slice(0, limit).join('');
  return `## ${HEADINGS[target]} (${sizeOf(entries)} of ${limit} characters)\n${shown}`;
}

export const memorySnapshot = (profiles: Profiles, profile: string): string =>
  MEMORY_TARGETS.flatMap((target) => notesText(profiles, profile, target) ?? []).join('\n\n');
