// Moving through the changes with the keyboard. The library's selected lines are the cursor.
import type { CodeViewHandle } from '@pierre/diffs/react';
import type { Item } from './items.ts';
import { indexOfRow, type Row, rowsOf } from './lines.ts';

export type Viewer = CodeViewHandle<string, undefined>;

export type Selection = ReturnType<Viewer['getSelectedLines']>;

interface Step {
  by: 1 | -1;
  to: 'line' | 'change';
  /** Keeps the selection's start, and so stays in its file. */
  extend?: boolean;
}

/** With no selection in the current file, it starts there. Returns the file that it came to. */
export function moveCursor(
  viewer: Viewer,
  items: Item[],
  { current, selection }: { current: string | undefined; selection: Selection },
  { by, to, extend }: Step,
): string | undefined {
  const range = selection?.id === current ? selection?.range : undefined;
  const first = Math.max(
    0,
    items.findIndex(({ id }) => id === current),
  );
  for (let at = first, item = items[at]; item; item = items[(at += by)]) {
    const rows = item.collapsed ? [] : rowsOf(item.fileDiff);
    const held = at === first ? range : undefined;
    const from = held ? indexOfRow(rows, held.end, held.endSide ?? held.side) : by > 0 ? -1 : rows.length;
    const fits = (row: Row, index: number): boolean =>
      (index - from) * by > 0 && (to === 'line' || row.startsChange);
    const row = by > 0 ? rows.find(fits) : rows.findLast(fits);
    if (!row && extend) return undefined;
    if (!row) continue;
    const { id } = item;
    const { line, side } = row;
    const start = extend && held ? { start: held.start, side: held.side } : { start: line, side };
    viewer.setSelectedLines({ id, range: { ...start, end: line, endSide: side } });
    viewer.scrollTo({
      type: 'line',
      id,
      lineNumber: line,
      side,
      align: to === 'line' ? 'nearest' : 'center',
    });
    return id;
  }
  return undefined;
}
