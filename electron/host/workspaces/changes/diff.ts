import { decodeText } from '#files/text.ts';
import { changesOf, fileIn } from '#host/state/changes/changes.ts';
import type { Entry } from '#host/state/changes/entry.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { Refusal } from '#shared/refusal.ts';
import type { FileDiff } from '#shared/workspace.ts';
import { readVersion } from './versions.ts';

const DIFF_MS = 1000;
const PATCH_CHARACTERS = 2_000_000;

export const notChanged = (task: string, path: string): Refusal =>
  new Refusal(
    `Task ${task} did not change ${path}. See what it did in the task’s panel, or run: troupe kanban diff ${task} --stat`,
    `任务 ${task} 没有改动 ${path}。`,
  );

export async function diffOf(
  { home, board }: WorkspacesContext,
  task: string,
  path: string,
): Promise<FileDiff> {
  const change = changesOf(board, task).find((it) => it.path === path);
  if (!change) throw notChanged(task, path);
  if (change.state === 'dropped') return { kind: 'dropped' };
  const [before, after] = [fileIn(change.before), fileIn(change.after)];
  if ([before, after].some((entry) => entry && !entry.hash)) return { kind: 'too_large' };

  const contentOf = async (entry: Entry | null): Promise<Buffer> =>
    entry?.hash ? readVersion(home, entry.hash) : Buffer.alloc(0);
  const [old, current] = await Promise.all([contentOf(before), contentOf(after)]);
  if (old.equals(current)) return { kind: 'same' };
  const [oldText, newText] = [decodeText(old), decodeText(current)].map((it) => it && it.bom + it.text);
  // The same text in another encoding has no lines to show.
  if (typeof oldText !== 'string' || typeof newText !== 'string' || oldText === newText)
    return { kind: 'binary' };

  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const [from, to] = [before ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null'];
  const options = { context: 3, timeout: DIFF_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(from, to, oldText, newText, undefined, undefined, options);
  return patch && patch.length <= PATCH_CHARACTERS ? { kind: 'patch', patch } : { kind: 'too_large' };
}
