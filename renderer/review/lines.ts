// The lines of a parsed diff, as the person selects and quotes them.
import type { FileDiffMetadata, SelectedLineRange, SelectionSide } from '@pierre/diffs';
import type { Side } from '#shared/review.ts';

export const LIBRARY_SIDE: Record<Side, SelectionSide> = { old: 'deletions', new: 'additions' };

export interface Row {
  side: SelectionSide;
  line: number;
  /** Whether it is the first of some changed lines. */
  startsChange: boolean;
}

/** In the order of the unified view. An unchanged line counts as the new side's. */
export function rowsOf({ hunks }: FileDiffMetadata): Row[] {
  const rows: Row[] = [];
  for (const hunk of hunks) {
    const next = { deletions: hunk.deletionStart, additions: hunk.additionStart };
    for (const part of hunk.hunkContent) {
      const isChange = part.type === 'change';
      const first = rows.length;
      const counts = isChange ? part : { deletions: 0, additions: part.lines };
      for (const side of ['deletions', 'additions'] as const) {
        for (let left = counts[side]; left > 0; left--)
          rows.push({ side, line: next[side]++, startsChange: isChange && rows.length === first });
      }
      if (!isChange) next.deletions += part.lines;
    }
  }
  return rows;
}

export const indexOfRow = (rows: Row[], line: number, side: SelectionSide = 'additions'): number =>
  rows.findIndex((row) => row.side === side && row.line === line);

function textAt(diff: FileDiffMetadata, side: Side, line: number): string {
  const name = side === 'old' ? 'deletion' : 'addition';
  const lines = diff[`${name}Lines`];
  if (!diff.isPartial) return lines[line - 1] ?? '';
  const hunk = diff.hunks.find(
    (it) => line >= it[`${name}Start`] && line < it[`${name}Start`] + it[`${name}Count`],
  );
  return hunk ? (lines[hunk[`${name}LineIndex`] + line - hunk[`${name}Start`]] ?? '') : '';
}

/** A selection that runs from one side to the other is taken as its part on the new side. */
export function selected(
  diff: FileDiffMetadata,
  { start, end, side: startSide = 'additions', endSide = startSide }: SelectedLineRange,
): { side: Side; line: number; endLine: number; quote: string } {
  let lines = [start, end];
  if (startSide !== endSide) {
    const rows = rowsOf(diff);
    const ends = [indexOfRow(rows, start, startSide), indexOfRow(rows, end, endSide)];
    const between = ends.includes(-1) ? [] : rows.slice(Math.min(...ends), Math.max(...ends) + 1);
    const kept = between.filter(({ side }) => side === 'additions');
    const own = startSide === 'additions' ? start : end;
    lines = [kept[0]?.line ?? own, kept.at(-1)?.line ?? own];
  }
  const side = startSide === 'deletions' && endSide === 'deletions' ? 'old' : 'new';
  const [line, endLine] = [Math.min(...lines), Math.max(...lines)];
  const texts = Array.from({ length: endLine - line + 1 }, (_, at) => textAt(diff, side, line + at));
  return {
    side,
    line,
    endLine,
    quote: texts
      .join('')
      .replace(/\r?\n$/, '')
      .slice(0, MOST_QUOTED),
  };
}

const MOST_QUOTED = 20_000;
