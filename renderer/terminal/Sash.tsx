import type { ReactNode } from 'react';
import { usePane } from './store.ts';
import { t } from './strings.ts';

const MIN_HEIGHT = 100;
const STEPS: Record<string, number> = { ArrowUp: 24, ArrowDown: -24 };

/** The same share as the pane's `max-h`, which holds when the window shrinks. */
const maxHeight = (): number => Math.round(innerHeight * 0.7);

function resizeTo(height: number): void {
  usePane.setState({ height: Math.round(Math.min(Math.max(height, MIN_HEIGHT), maxHeight())) });
}

/** The pane's top edge, moved with the mouse or the arrow keys. The pane ends at the window's bottom. */
export function Sash({ height }: { height: number }): ReactNode {
  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label={t('resize')}
      aria-valuemin={MIN_HEIGHT}
      aria-valuemax={maxHeight()}
      aria-valuenow={height}
      className="absolute inset-x-0 -top-0.5 z-10 h-1 cursor-row-resize transition-colors outline-none select-none hover:bg-accent focus-visible:bg-accent"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) resizeTo(innerHeight - event.clientY);
      }}
      onKeyDown={({ key }) => resizeTo(height + (STEPS[key] ?? 0))}
    />
  );
}
