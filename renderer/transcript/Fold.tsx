import { ChevronRight, type LucideIcon } from 'lucide-react';
import { createContext, type ReactNode, use, useState } from 'react';

/** The ids of the open folds. A windowed list keeps them here, as its rows come and go. */
export const OpenFolds = createContext<Set<string> | null>(null);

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
  const [open, setOpen] = useState(folds?.has(id) ?? false);
  const toggle = (): void => {
    folds?.[open ? 'delete' : 'add'](id);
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
