// The building blocks of a settings tab.
import { clsx } from 'clsx';
import type { ReactNode } from 'react';

export function Section({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-4">
      <div className="space-y-0.5">
        <h2 className="text-base font-semibold">{title}</h2>
        {hint && <p className="text-dim">{hint}</p>}
      </div>
      {children}
    </section>
  );
}

export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <ul className="divide-y rounded-lg border bg-card empty:hidden">{children}</ul>;
}

interface RowProps {
  title: ReactNode;
  detail?: string;
  /** Under the detail, such as a test's result. */
  below?: ReactNode;
  children: ReactNode;
}

/** One line of `Rows`: what it is on the left, and its buttons on the right. */
export function Row({ title, detail, below, children }: RowProps): ReactNode {
  return (
    <li className="flex min-h-11 items-center gap-1.5 px-3 py-2">
      <div className="mr-2 min-w-0 flex-1 wrap-anywhere">
        <div className="font-medium">{title}</div>
        {detail && <div className="text-xs text-dim">{detail}</div>}
        {below}
      </div>
      {children}
    </li>
  );
}

interface NoticeProps {
  title: string;
  lines: string[];
  /** It needs the person. */
  urgent?: boolean;
  /** Its buttons. */
  children: ReactNode;
}

export function Notice({ title, lines, urgent, children }: NoticeProps): ReactNode {
  return (
    <div
      role={urgent ? 'alert' : 'status'}
      className={clsx(
        'space-y-1 rounded-lg p-3 wrap-anywhere',
        urgent ? 'bg-attention-soft' : 'bg-accent-soft',
      )}
    >
      <p className={clsx('font-semibold', urgent && 'text-attention')}>{title}</p>
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
      <div className="flex flex-wrap gap-2 pt-1.5">{children}</div>
    </div>
  );
}
