// Changes to a memory. The entries are the memory; the log only says who wrote what, so that it can be undone.
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { findConversation } from '#host/state/context.ts';
import type { LoggedEdit, StoredChange } from '#host/state/sessions/memory-log.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import type { Memory, MemoryChange, MemoryEdit, MemoryFile, MemoryTarget } from '#shared/memory.ts';
import { Refusal } from '#shared/refusal.ts';
import { effectOf, findEntry, type Notes, sizeOf, withEdit } from './file.ts';
import type { MemoryStore } from './store.ts';

const CHANGES_SHOWN = 30;

/** With `text` alone it adds an entry, with `match` alone it removes one, and with both it rewrites one. */
export interface Wish {
  target: MemoryTarget;
  match?: string;
  text?: string;
}

/** Nothing when the memory is as wished already. Refuses what cannot be done to `notes`. */
export function planEdit(
  { profiles }: CapabilitiesContext,
  notes: Notes,
  { target, match, text }: Wish,
): { edit: MemoryEdit; entries: string[] } | undefined {
  const edit = effectOf(notes, {
    target,
    before: match === undefined ? null : findEntry(notes, match),
    after: maskSecrets(profiles, text?.replaceAll(/\r\n?/g, '\n') ?? null),
  });
  return edit && { edit: maskSecrets(profiles, edit), entries: withEdit(notes, edit) };
}

/** With no session in `by`, it is the person's change. */
export function changeMemory(
  host: CapabilitiesContext,
  store: MemoryStore,
  wish: Wish,
  { profile = null, session = null, reverts = null }: Partial<LoggedEdit> = {},
): void {
  if (!store.targets.includes(wish.target)) throw new Error(`That memory has no part "${wish.target}".`);
  const notes = store.read(wish.target);
  const plan = planEdit(host, notes, wish);
  if (!plan) return;
  notes.save(plan.entries);
  store.log({ ...plan.edit, profile, session, reverts });
  host.db.afterCommit(() => host.profiles.changed());
}

/** The log, newest first, without the changes that have been taken back. */
export function changesInForce(store: MemoryStore): StoredChange[] {
  const reverted = new Set<number | null>();
  return store.changes().filter(({ id, reverts }) => !reverted.has(id) && reverted.add(reverts));
}

/** The latest change that gave an entry this text. A revert only brings back what another wrote. */
const writerOf = (inForce: StoredChange[], target: MemoryTarget, text: string): StoredChange | undefined =>
  inForce.find((it) => it.target === target && it.after === text && it.reverts === null);

/** Whether the memory is still as the change left it. The same text, written again later, is not its entry. */
export function stillStands(inForce: StoredChange[], entries: string[], change: StoredChange): boolean {
  const { id, target, before, after } = change;
  if (!inForce.some((it) => it.id === id)) return false;
  if (after === null) return !entries.includes(before ?? '');
  return entries.includes(after) && (writerOf(inForce, target, after)?.id ?? id) <= id;
}

/** Undoes one change, and leaves all later ones to other entries alone. */
export function revertChange(host: CapabilitiesContext, store: MemoryStore, id: number): void {
  const change = store.changes().find((it) => it.id === id);
  if (!change) {
    throw new Refusal(
      `That memory has no change ${id}. Open Recent changes under it, or run: troupe memory log`,
      `该记忆没有第 ${id} 号改动。`,
    );
  }
  const { target, before, after } = change;
  if (!stillStands(changesInForce(store), store.read(target).entries, change)) {
    throw new Refusal(
      'That entry has been changed again since. Revert the later change first.',
      '该条目之后又被修改过。请先撤销后来的改动。',
    );
  }
  changeMemory(
    host,
    store,
    { target, match: after ?? undefined, text: before ?? undefined },
    { reverts: id },
  );
}

function withSource(host: CapabilitiesContext, change: StoredChange): MemoryChange {
  const { profile, session } = change;
  const conversation = profile && session && findConversation(host, { profile, session });
  const { title = null, task = null } = conversation ? readSession(conversation) : {};
  return { ...change, title, task };
}

export function showMemory(host: CapabilitiesContext, store: MemoryStore): Memory {
  const inForce = changesInForce(store);
  const files = store.targets.map((target): MemoryFile => {
    const { path, entries: texts, limit } = store.read(target);
    const entries = texts.map((text) => {
      const change = writerOf(inForce, target, text);
      return { text, change: change ? withSource(host, change) : null };
    });
    return { target, path, limit, used: sizeOf(texts), entries };
  });
  const textsOf = (target: MemoryTarget): string[] =>
    files.flatMap((file) => (file.target === target ? file.entries.map(({ text }) => text) : []));
  const changes = store
    .changes()
    .slice(0, CHANGES_SHOWN)
    .map((change) => ({
      ...withSource(host, change),
      revertible: stillStands(inForce, textsOf(change.target), change),
    }));
  return { files, changes };
}
