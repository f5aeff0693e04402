import { exactText } from '#files/text.ts';
import { type Change, changeAt } from '#host/state/changes/changes.ts';
import { type Entry, fileIn } from '#host/state/changes/entry.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { type FileDiff, LIMITS } from '#shared/workspace.ts';
import { patchOfTexts } from './hunks.ts';
import { readVersion } from './versions.ts';

const PATCH_CHARACTERS = 2_000_000;

/** A task, or a turn of a chat. */
export interface Subject {
  id: string;
  /** As the start of a sentence. */
  name: Phrase;
  /** Where the person can see what it changed, in English. */
  listedIn: string;
}

export const notChanged = ({ name, listedIn }: Subject, path: string): Refusal =>
  new Refusal(
    `${name.en} did not change ${path}. See what it did in ${listedIn}`,
    `${name.zh}没有改动 ${path}。`,
  );

/** A file before and after, of which a side that does not exist is empty. Or else why it has no lines to show. */
export type Contents = [old: Buffer, current: Buffer] | Exclude<FileDiff['kind'], 'patch'>;

/** When the person saved it in between, only what the agent did since is the agent's. */
export const sidesOf = (change: Change): [before: Entry | null, after: Entry | null] => [
  fileIn(change.by === 'both' ? change.before : change.original),
  fileIn(change.after),
];

export async function contentsOf(home: string, change: Change): Promise<Contents> {
  if (change.state === 'dropped') return 'dropped';
  const sides = sidesOf(change);
  if (sides.every((entry) => !entry)) return 'binary';
  if (sides.some((entry) => entry && (!entry.hash || entry.size > LIMITS.fileBytes))) return 'too_large';
  const [old, current] = await Promise.all(
    sides.map(async (entry) => (entry?.hash ? readVersion(home, entry) : Buffer.alloc(0))),
  );
  return old && current ? [old, current] : 'dropped';
}

export async function diffOfChange(home: string, change: Change): Promise<FileDiff> {
  const contents = await contentsOf(home, change);
  if (typeof contents === 'string') return { kind: contents };
  const [before, after] = sidesOf(change);
  return patchBetween(before && change.path, after && change.path, ...contents);
}

export async function diffOf(
  { home, board }: WorkspacesContext,
  subject: Subject,
  path: string,
): Promise<FileDiff> {
  const change = changeAt(board, subject.id, path);
  if (!change) throw notChanged(subject, path);
  return diffOfChange(home, change);
}

export const asPatch = (patch: string | undefined): FileDiff =>
  patch && patch.length <= PATCH_CHARACTERS ? { kind: 'patch', patch } : { kind: 'too_large' };

/** A patch's names for a file's two sides. */
export const namesOf = (oldPath: string | null, newPath: string | null): [string, string] => [
  oldPath ? `a/${oldPath}` : '/dev/null',
  newPath ? `b/${newPath}` : '/dev/null',
];

/** A path is null on the side that has no such file. */
export async function patchBetween(
  oldPath: string | null,
  newPath: string | null,
  old: Buffer,
  current: Buffer,
): Promise<FileDiff> {
  if (old.equals(current)) return { kind: 'same' };
  const [oldText, newText] = [exactText(old), exactText(current)].map((it) => it && it.bom + it.text);
  // The same text in another encoding has no lines to show.
  if (typeof oldText !== 'string' || typeof newText !== 'string' || oldText === newText)
    return { kind: 'binary' };

  return asPatch(await patchOfTexts(namesOf(oldPath, newPath), oldText, newText));
}
