// A session reads its agent's persona, memory and skills once. This tells whether they have changed since.
import { hash } from 'node:crypto';
import type { RunsContext } from '#host/runs/context.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readValue, storeValue } from '#host/state/sessions/sessions.ts';
import type { SnapshotPart } from '#shared/api/memory.ts';

const digestOf = (host: RunsContext, conversation: Conversation, part: SnapshotPart): string =>
  hash('sha256', host.features.snapshots[part](host, conversation));

/** Notes these parts as the session knows them now. */
export function markSeen(host: RunsContext, conversation: Conversation, parts: SnapshotPart[]): void {
  const digests = Object.fromEntries(parts.map((part) => [part, digestOf(host, conversation, part)]));
  storeValue(conversation, 'seen', { ...readValue(conversation, 'seen'), ...digests });
}

export function outdatedParts(host: RunsContext, conversation: Conversation): SnapshotPart[] {
  const seen = Object.entries(readValue(conversation, 'seen') ?? {}) as [SnapshotPart, string][];
  return seen.filter(([part, digest]) => digest !== digestOf(host, conversation, part)).map(([part]) => part);
}

/** A session knows what it changed itself, so that does not put it out of date. */
export function asOwnChange<T>(
  host: RunsContext,
  conversation: Conversation,
  part: SnapshotPart,
  change: () => T,
): T {
  const wasCurrent = readValue(conversation, 'seen')?.[part] === digestOf(host, conversation, part);
  const result = change();
  if (wasCurrent) markSeen(host, conversation, [part]);
  return result;
}
