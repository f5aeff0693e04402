// Where an arrow key leads in the grid.
import type { Cell, Grid } from '../layout.ts';

export interface Spot {
  lane: number;
  column: number;
  /** A card's index in its cell. */
  index: number;
}

export const ARROWS: Record<string, { across: number; down: number }> = {
  ArrowLeft: { across: -1, down: 0 },
  ArrowRight: { across: 1, down: 0 },
  ArrowUp: { across: 0, down: -1 },
  ArrowDown: { across: 0, down: 1 },
};

type Arrow = (typeof ARROWS)[string];

export const cellAt = (grid: Grid, { lane, column }: Spot): Cell | undefined => grid[lane]?.[column];

export function spotOf(grid: Grid, id: string): Spot | undefined {
  for (const [lane, cells] of grid.entries()) {
    for (const [column, { tasks }] of cells.entries()) {
      const index = tasks.findIndex((task) => task.id === id);
      if (index >= 0) return { lane, column, index };
    }
  }
  return undefined;
}

/** The next card that way, past any empty cells. */
export function nextCard(grid: Grid, from: Spot, { across, down }: Arrow): string | undefined {
  const own = cellAt(grid, from);
  if (own && down !== 0 && from.index + down >= 0 && from.index + down < own.shown)
    return own.tasks[from.index + down]?.id;
  for (let distance = 1; ; distance += 1) {
    const cell = grid[from.lane + down * distance]?.[from.column + across * distance];
    if (!cell) return undefined;
    const index = down === 0 ? from.index : down > 0 ? 0 : Infinity;
    if (cell.shown > 0) return cell.tasks[Math.min(index, cell.shown - 1)]?.id;
  }
}

/** Where a carried card goes next: through the places of its `home` cell, and from cell to cell beyond them. */
export function nextPlace(grid: Grid, home: Spot, from: Spot, { across, down }: Arrow): Spot {
  const isHome = from.lane === home.lane && from.column === home.column;
  const index = from.index + down;
  if (isHome && down !== 0 && index >= 0 && index < (cellAt(grid, home)?.shown ?? 0))
    return { ...from, index };
  const next = { lane: from.lane + down, column: from.column + across, index: home.index };
  return cellAt(grid, next) ? next : from;
}
