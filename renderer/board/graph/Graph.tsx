import { lazy, type ReactNode, Suspense } from 'react';
import { Loading } from '../../ui/States.tsx';
import type { GraphItem, GraphProps } from './Canvas.tsx';

const Lazy = lazy(async () => ({ default: (await import('./Canvas.tsx')).Canvas }));

/** Items and what they wait for, laid out from left to right. It fills a flex column. */
export function Graph<Item extends GraphItem>(props: GraphProps<Item>): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Lazy {...(props as unknown as GraphProps<GraphItem>)} />
    </Suspense>
  );
}
