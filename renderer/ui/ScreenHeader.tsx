import type { ReactNode } from 'react';

/** The bar at the top of a screen. Push a control to the right with `ml-auto`. */
export function ScreenHeader({ title, children }: { title?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
      {title && (
        <h1 className="flex min-w-0 items-center gap-2 text-[15px] font-semibold whitespace-nowrap">
          {title}
        </h1>
      )}
      {children}
    </header>
  );
}
