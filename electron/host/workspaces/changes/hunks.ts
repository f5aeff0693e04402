// The hunks between two texts, quickly also where thousands of lines differ.
import type { StructuredPatchHunk } from 'diff';
import { endOfStage } from '#host/base/utils/slices.ts';

const DIFF_MS = 1000;
const CONTEXT = 3;

export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The places of the lines that the other side has too. */
function sharedWith(other: string[], lines: string[]): number[] {
  const known = new Set(other);
  return [...lines.keys()].filter((at) => known.has(lines[at] as string));
}

/**
 * Each unchanged line's place on both sides. The library's time grows with the square of the differences, so it is
 * not given the lines that only one side has: those are most of them, and cannot be matched.
 */
async function unchanged(old: string[], current: string[]): Promise<[number, number][] | undefined> {
  const { diffArrays } = await import('diff');
  const [left, right] = [sharedWith(current, old), sharedWith(old, current)];
  await endOfStage();
  const comparator = (a: number, b: number): boolean => old[a] === current[b];
  const parts = diffArrays(left, right, { comparator, timeout: DIFF_MS });
  if (!parts) return undefined;
  const pairs: [number, number][] = [];
  let [l, r] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (added) r += count;
    else if (removed) l += count;
    else for (let n = 0; n < count; n++) pairs.push([left[l++] as number, right[r++] as number]);
  }
  return pairs;
}

/** Nothing if it takes too long. */
export async function patchOfTexts(
  names: [string, string],
  oldText: string,
  newText: string,
): Promise<string | undefined> {
  await endOfStage();
  const [old, current] = [linesOf(oldText), linesOf(newText)];
  const pairs = await unchanged(old, current);
  if (!pairs) return undefined;

  await endOfStage();
  const hunks: StructuredPatchHunk[] = [];
  function add(sign: ' ' | '-' | '+', lines: string[]): void {
    const hunk = hunks.at(-1);
    if (!hunk) return;
    for (const line of lines) {
      if (line.endsWith('\n')) hunk.lines.push(sign + line.slice(0, -1));
      else hunk.lines.push(sign + line, '\\ No newline at end of file');
    }
    if (sign !== '+') hunk.oldLines += lines.length;
    if (sign !== '-') hunk.newLines += lines.length;
  }
  let [oldAt, newAt] = [0, 0];
  /** Where the last change ended, on the old side. */
  let ended = -Infinity;
  const closeHunk = (): void => add(' ', old.slice(ended, ended + CONTEXT));
  for (const [oldTo, newTo] of [...pairs, [old.length, current.length] as const]) {
    if (oldTo > oldAt || newTo > newAt) {
      if (oldAt - ended > 2 * CONTEXT) {
        closeHunk();
        const lead = Math.min(CONTEXT, oldAt);
        ended = oldAt - lead;
        hunks.push({ oldStart: ended + 1, newStart: newAt - lead + 1, oldLines: 0, newLines: 0, lines: [] });
      }
      add(' ', old.slice(ended, oldAt));
      add('-', old.slice(oldAt, oldTo));
      add('+', current.slice(newAt, newTo));
      ended = oldTo;
    }
    [oldAt, newAt] = [oldTo + 1, newTo + 1];
  }
  closeHunk();

  const { formatPatch, FILE_HEADERS_ONLY } = await import('diff');
  const [oldFileName, newFileName] = names;
  return formatPatch(
    { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined, hunks },
    FILE_HEADERS_ONLY,
  );
}
