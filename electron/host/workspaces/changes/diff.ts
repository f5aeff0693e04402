import { exactText } from '#files/text.ts';
import { changesOf } from '#host/state/changes/changes.ts';
import { type Entry, fileIn } from '#host/state/changes/entry.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { type FileDiff, LIMITS } from '#shared/workspace.ts';
import { readVersion } from './versions.ts';

const DIFF_MS = 1000;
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

export async function diffOf(
  { home, board }: WorkspacesContext,
  subject: Subject,
  path: string,
): Promise<FileDiff> {
  const change = changesOf(board, subject.id).find((it) => it.path === path);
  if (!change) throw notChanged(subject, path);
  if (change.state === 'dropped') return { kind: 'dropped' };
  // When the person saved it in between, only what the agent did since is the agent's.
  const [before, after] = [
    fileIn(change.by === 'both' ? change.before : change.original),
    fileIn(change.after),
  ];
  if (!before && !after) return { kind: 'binary' };
  if ([before, after].some((entry) => entry && (!entry.hash || entry.size > LIMITS.fileBytes)))
    return { kind: 'too_large' };

  const contentOf = async (entry: Entry | null): Promise<Buffer | null> =>
    entry?.hash ? readVersion(home, entry.hash) : Buffer.alloc(0);
  const [old, current] = await Promise.all([contentOf(before), contentOf(after)]);
  if (!old || !current) return { kind: 'dropped' };
  return patchBetween(before && path, after && path, old, current);
}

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

  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const [from, to] = [oldPath ? `a/${oldPath}` : '/dev/null', newPath ? `b/${newPath}` : '/dev/null'];
  const options = { context: 3, timeout: DIFF_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(from, to, oldText, newText, undefined, undefined, options);
  return patch && patch.length <= PATCH_CHARACTERS ? { kind: 'patch', patch } : { kind: 'too_large' };
}
