import { lazy, type ReactNode, Suspense } from 'react';
import { Loading } from '../../ui/States.tsx';
import type { GraphProps } from './Canvas.tsx';

const Lazy = lazy(async () => ({ default: (await import('./Canvas.tsx')).Canvas }));

/** Tasks and what they wait for, laid out from left to right. It fills a flex column. */
export function Graph(props: GraphProps): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Lazy {...props} />
    </Suspense>
  );
}
