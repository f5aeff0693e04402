import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps, getBezierPath } from '@xyflow/react';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { DOT, GAP, PITCH, SIZE } from './viewport.ts';

export type LinkEdge = Edge<{ label: string; remove: () => void }>;

type Ends = Pick<EdgeProps, 'sourceX' | 'sourceY' | 'targetX' | 'targetY'>;

/** A link that skips a column runs between two rows, where no item hides it. Returns its path and its middle. */
function detour({ sourceX, sourceY, targetX, targetY }: Ends): [string, number, number] {
  const y = sourceY + ((targetY < sourceY ? -1 : 1) * PITCH.down) / 2;
  const bend = GAP.across / 2 - DOT / 2;
  const leave = `C ${sourceX + bend},${sourceY} ${sourceX + bend},${y} ${sourceX + 2 * bend},${y}`;
  const arrive = `C ${targetX - bend},${y} ${targetX - bend},${targetY} ${targetX},${targetY}`;
  return [`M ${sourceX},${sourceY} ${leave} H ${targetX - 2 * bend} ${arrive}`, (sourceX + targetX) / 2, y];
}

export function Arrow({ data, markerEnd, ...ends }: EdgeProps<LinkEdge>): ReactNode {
  const [path, x, y] = ends.targetX - ends.sourceX > SIZE.width ? detour(ends) : getBezierPath(ends);
  return (
    <>
      <BaseEdge path={path} markerEnd={markerEnd} className="stroke-dim!" />
      <EdgeLabelRenderer>
        <button
          type="button"
          aria-label={data?.label}
          title={data?.label}
          style={{ left: x, top: y }}
          className="nopan pointer-events-auto absolute -translate-1/2 rounded-full border bg-card p-1 opacity-0 hover:opacity-100 focus-visible:opacity-100"
          onClick={data?.remove}
        >
          <X />
        </button>
      </EdgeLabelRenderer>
    </>
  );
}
