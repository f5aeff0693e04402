// A session reads its agent's persona, memory and skills once. This tells when they have moved on without it.
import { hash } from 'node:crypto';
import type { SnapshotPart } from '#shared/api/memory.ts';
import { memorySnapshot } from '../memory/prompt.ts';
import type { Profiles } from '../profiles/profiles.ts';
import type { Conversation } from '../sessions/histories.ts';
import { readValue, storeValue } from '../sessions/sessions.ts';
import { skillIndex } from '../skills/prompt.ts';

const PARTS: Record<SnapshotPart, (profiles: Profiles, profile: string) => string> = {
  persona: (profiles, profile) => profiles.persona(profile).trim(),
  memory: memorySnapshot,
  skills: skillIndex,
};

const digestOf = (profiles: Profiles, { profile }: Conversation, part: SnapshotPart): string =>
  hash('sha256', PARTS[part](profiles, profile));

/** Notes these parts as the session knows them now. */
export function markSeen(profiles: Profiles, conversation: Conversation, parts: SnapshotPart[]): void {
  const digests = Object.fromEntries(parts.map((part) => [part, digestOf(profiles, conversation, part)]));
  storeValue(conversation, 'seen', { ...readValue(conversation, 'seen'), ...digests });
}

export function outdatedParts(profiles: Profiles, conversation: Conversation): SnapshotPart[] {
  const seen = Object.entries(readValue(conversation, 'seen') ?? {}) as [SnapshotPart, string][];
  return seen
    .filter(([part, digest]) => digest !== digestOf(profiles, conversation, part))
    .map(([part]) => part);
}

/** A session knows what it changed itself, so that does not put it out of date. */
export function asOwnChange<T>(
  profiles: Profiles,
  conversation: Conversation,
  part: SnapshotPart,
  change: () => T,
): T {
  const wasCurrent = readValue(conversation, 'seen')?.[part] === digestOf(profiles, conversation, part);
  const result = change();
  if (wasCurrent) markSeen(profiles, conversation, [part]);
  return result;
}
