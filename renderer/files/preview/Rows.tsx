// A table is laid out again whenever it grows, so a large one gets its rows only as the person scrolls towards them.
import { type ReactNode, useCallback, useState } from 'react';
import { useGradually } from '../../ui/Gradually.tsx';

const CELLS_A_FRAME = 1000;
const MOST_CELLS_UNASKED = 10_000;

export function Rows({ columns, children }: { columns: number; children: ReactNode[] }): ReactNode {
  const [isNearEnd, setNearEnd] = useState(false);
  const watchEnd = useCallback((end: HTMLElement | null) => {
    const observer = new IntersectionObserver((seen) => setNearEnd(seen.at(-1)?.isIntersecting ?? false), {
      scrollMargin: '50%',
    });
    if (end) observer.observe(end);
    return () => observer.disconnect();
  }, []);
  const isWanted = isNearEnd || columns * children.length <= MOST_CELLS_UNASKED;
  const shown = useGradually(children, () => Math.ceil(CELLS_A_FRAME / columns), isWanted);
  return (
    <tbody>
      {shown}
      {shown.length < children.length && <tr ref={watchEnd} aria-hidden />}
    </tbody>
  );
}
