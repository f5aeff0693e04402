import { ChevronRight, type LucideIcon } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { OpenFolds, ShownSession } from './contexts.ts';

interface FoldProps {
  id: string;
  icon: LucideIcon;
  line: ReactNode;
  /** Rendered only while it is open. */
  children: ReactNode;
}

/** One line that opens. */
export function Fold({ id, icon: Icon, line, children }: FoldProps): ReactNode {
  const folds = use(OpenFolds);
  // A task's log holds several sessions, each of which numbers its messages by itself.
  const key = `${use(ShownSession)?.id} ${id}`;
  const [open, setOpen] = useState(folds?.has(key) ?? false);
  const toggle = (): void => {
    folds?.[open ? 'delete' : 'add'](key);
    setOpen(!open);
  };
  return (
    <div className="text-sm">
      <button
        type="button"
        data-fold
        aria-expanded={open}
        className="group/fold flex h-7 w-full items-center gap-2 rounded-md px-1 text-left whitespace-nowrap text-dim -outline-offset-2 hover:bg-well"
        onClick={toggle}
      >
        <ChevronRight className="transition-transform group-aria-expanded/fold:rotate-90" />
        <Icon />
        {line}
      </button>
      {open && <div className="space-y-2 pt-1 pb-2 pl-6.5">{children}</div>}
    </div>
  );
}
