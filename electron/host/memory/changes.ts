// Changes to a profile's memory. The files are the memory; the history only says who wrote what, so it can be undone.
import {
  type Memory,
  MEMORY_TARGETS,
  type MemoryChange,
  type MemoryEdit,
  type MemoryFile,
  type MemoryTarget,
} from '#shared/memory.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Host } from '../host.ts';
import { maskSecrets } from '../secrets/mask.ts';
import { findEntry, readNotes, sizeOf, writeEdit } from './file.ts';

const CHANGES_SHOWN = 30;

const SELECT = `SELECT c.id, target, before, after, c.created_at AS at, session, title, task
  FROM memory_changes c LEFT JOIN sessions s ON s.id = session`;

/** Whose memory, and the session that is writing in it. Without one, it is the person. */
interface Writer {
  profile: string;
  session?: string;
}

/** With `text` alone it adds an entry, with `match` alone it removes one, and with both it rewrites one. */
export function changeMemory(
  host: Host,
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
  host.sessions.of(profile).db.run(
    `INSERT INTO memory_changes (target, before, after, session, created_at)
     VALUES (@target, @before, @after, @session, @now)`,
    { ...maskSecrets(profiles, edit), session: session ?? null, now: Date.now() },
  );
  profiles.changed();
}

const stillStands = (entries: string[], { before, after }: MemoryEdit): boolean =>
  after === null ? !entries.includes(before ?? '') : entries.includes(after);

/** Undoes one change, and leaves all later ones to other entries alone. */
export function revertChange(host: Host, profile: string, id: number): void {
  const change = host.sessions.of(profile).db.get<MemoryChange>(`${SELECT} WHERE c.id = ?`, id);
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

export function showMemory(host: Host, profile: string): Memory {
  const { db } = host.sessions.of(profile);
  const files = MEMORY_TARGETS.map((target): MemoryFile => {
    const { path, entries, limit } = readNotes(host.profiles, profile, target);
    const changeOf = (text: string): MemoryChange | null =>
      db.get(`${SELECT} WHERE target = ? AND after = ? ORDER BY c.id DESC LIMIT 1`, target, text) ?? null;
    return {
      target,
      path,
      limit,
      used: sizeOf(entries),
      entries: entries.map((text) => ({ text, change: changeOf(text) })),
    };
  });
  const textsOf = (target: MemoryTarget): string[] =>
    files.flatMap((file) => (file.target === target ? file.entries.map(({ text }) => text) : []));
  const changes = db
    .all<MemoryChange>(`${SELECT} ORDER BY c.id DESC LIMIT ?`, CHANGES_SHOWN)
    .map((change) => ({ ...change, revertible: stillStands(textsOf(change.target), change) }));
  return { files, changes };
}
