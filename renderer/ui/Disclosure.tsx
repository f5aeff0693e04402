import { ChevronRight } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';

interface DisclosureProps {
  summary: string;
  /** The summary's size and colour. */
  className?: string;
  open?: boolean;
  children: ReactNode;
}

/** What it opens may lie below the edge of a dialog or the window, where the click would seem to do nothing. */
function bringIntoView({ currentTarget: { parentElement } }: MouseEvent): void {
  requestAnimationFrame(() => parentElement?.scrollIntoView({ block: 'nearest' }));
}

/** What most people do not need, folded under a line. */
export function Disclosure({ summary, className = 'text-dim', open, children }: DisclosureProps): ReactNode {
  return (
    <details open={open} className="group/details">
      <summary
        className={`flex w-fit cursor-default items-center gap-1 rounded-sm select-none hover:text-ink ${className}`}
        onClick={bringIntoView}
      >
        <ChevronRight className="transition-transform group-open/details:rotate-90" />
        {summary}
      </summary>
      <div className="space-y-3 pt-3">{children}</div>
    </details>
  );
}
