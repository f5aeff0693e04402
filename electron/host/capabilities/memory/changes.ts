// Changes to a profile's memory. The files are the memory; the history only says who wrote what, so it can be undone.
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import {
  changeThatWrote,
  findMemoryChange,
  latestMemoryChanges,
  logMemoryEdit,
} from '#host/state/sessions/memory-log.ts';
import type { Memory, MemoryEdit, MemoryFile, MemoryTarget } from '#shared/memory.ts';
import { MEMORY_TARGETS } from '#shared/memory.ts';
import { Refusal } from '#shared/refusal.ts';
import { findEntry, readNotes, sizeOf, writeEdit } from './file.ts';

const CHANGES_SHOWN = 30;

/** Whose memory, and the session that is writing in it. Without one, it is the person. */
interface Writer {
  profile: string;
  session?: string;
}

/** With `text` alone it adds an entry, with `match` alone it removes one, and with both it rewrites one. */
export function changeMemory(
  host: CapabilitiesContext,
  { profile, session }: Writer,
  { target, match, text }: { target: MemoryTarget; match?: string; text?: string },
): void {
  const { profiles } = host;
  const notes = readNotes(profiles, profile, target);
  const edit: MemoryEdit = {
    target,
    before: match === undefined ? null : findEntry(notes, match),
    after: text?.replaceAll(/\r\n?/g, '\n') ?? null,
  };
  if (!writeEdit(notes, { ...edit, after: maskSecrets(profiles, edit.after) })) return;
  logMemoryEdit(host.sessions.of(profile), maskSecrets(profiles, edit), session ?? null);
  profiles.changed();
}

const stillStands = (entries: string[], { before, after }: MemoryEdit): boolean =>
  after === null ? !entries.includes(before ?? '') : entries.includes(after);

/** Undoes one change, and leaves all later ones to other entries alone. */
export function revertChange(host: CapabilitiesContext, profile: string, id: number): void {
  const change = findMemoryChange(host.sessions.of(profile), id);
  if (!change) {
    throw new Refusal(
      `The memory of ${profile} has no change ${id}. See them with: troupe -p ${profile} memory log`,
      `${profile} 的记忆没有第 ${id} 号改动。`,
    );
  }
  const { target, before, after } = change;
  if (!stillStands(readNotes(host.profiles, profile, target).entries, change)) {
    throw new Refusal(
      'That entry has been changed again since. Revert the later change first.',
      '该条目之后又被修改过。请先撤销后来的改动。',
    );
  }
  changeMemory(host, { profile }, { target, match: after ?? undefined, text: before ?? undefined });
}

export function showMemory(host: CapabilitiesContext, profile: string): Memory {
  const history = host.sessions.of(profile);
  const files = MEMORY_TARGETS.map((target): MemoryFile => {
    const { path, entries, limit } = readNotes(host.profiles, profile, target);
    return {
      target,
      path,
      limit,
      used: sizeOf(entries),
      entries: entries.map((text) => ({ text, change: changeThatWrote(history, target, text) })),
    };
  });
  const textsOf = (target: MemoryTarget): string[] =>
    files.flatMap((file) => (file.target === target ? file.entries.map(({ text }) => text) : []));
  const changes = latestMemoryChanges(history, CHANGES_SHOWN).map((change) => ({
    ...change,
    revertible: stillStands(textsOf(change.target), change),
  }));
  return { files, changes };
}
