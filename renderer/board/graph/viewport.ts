// The part of a graph that is on screen. The canvas is given only that part, or panning a large graph would stall.
import { type ReactFlowState, useReactFlow, useStore, useStoreApi } from '@xyflow/react';
import { useEffect } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Place } from './arrange.ts';

export const SIZE = { width: 220, height: 88 };
/** Across the dot at which a link begins or ends. */
export const DOT = 10;
export const GAP = { across: 64, down: 16 };
export const PITCH = { across: SIZE.width + GAP.across, down: SIZE.height + GAP.down };

/** Wider than the strip along the edge in which drawing a link pans the view. */
const MARGIN = 48;
const SMALLEST_READABLE_ZOOM = 0.75;

const rangeOf = ({ transform: [x, y, zoom], width, height }: ReactFlowState): number[] =>
  [-x / PITCH.across, (width - x) / PITCH.across, -y / PITCH.down, (height - y) / PITCH.down].map((edge) =>
    Math.floor(edge / zoom),
  );

/** Tells whether the box between two places is in sight, or next to it. */
export function useSight(): (from: Place, to: Place) => boolean {
  const [left = 0, right = 0, top = 0, bottom = 0] = useStore(useShallow(rangeOf));
  return (from, to) =>
    to.column >= left - 1 &&
    from.column <= right + 1 &&
    Math.max(from.row, to.row) >= top - 1 &&
    Math.min(from.row, to.row) <= bottom + 1;
}

/** Returns what shows the graph from its top left corner, and as much of it as can be read. */
export function useShowStart(places: Map<string, Place>): () => void {
  const flow = useReactFlow();
  const store = useStoreApi();
  return () => {
    const columns = [...places.values()].reduce((most, { column }) => Math.max(most, column + 1), 1);
    const fitting = (store.getState().width - 2 * MARGIN) / (columns * PITCH.across - GAP.across);
    void flow.setViewport({
      x: MARGIN,
      y: MARGIN,
      zoom: Math.min(1, Math.max(SMALLEST_READABLE_ZOOM, fitting)),
    });
  };
}

/** Pans as little as it takes to show a place: a task's panel narrows the graph, and may cover the task's own card. */
export function useKeepInSight(place: Place | undefined): void {
  const flow = useReactFlow();
  const width = useStore((state) => state.width);
  const column = place?.column;
  useEffect(() => {
    if (column === undefined || width === 0) return;
    const { x, y, zoom } = flow.getViewport();
    const left = column * PITCH.across * zoom;
    const [least, most] = [GAP.down - left, width - GAP.down - left - SIZE.width * zoom];
    void flow.setViewport({ x: Math.max(least, Math.min(x, most)), y, zoom });
  }, [flow, column, width]);
}
