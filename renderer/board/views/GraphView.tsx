import type { ReactNode } from 'react';
import { perform } from '../../host.ts';
import { Card } from '../Card.tsx';
import { Graph } from '../graph/Graph.tsx';
import { useBoardView } from '../store.ts';
import type { ViewProps } from './StatusView.tsx';

export function GraphView({ tasks }: ViewProps): ReactNode {
  const filter = useBoardView((view) => view.filter);
  return (
    <Graph
      // What a new filter leaves is brought into view.
      key={JSON.stringify(filter)}
      items={tasks.toSorted((a, b) => a.createdAt - b.createdAt)}
      render={(task) => <Card task={task} inGraph />}
      onLink={(link) => void perform('task.link', link)}
      onUnlink={(link) => void perform('task.unlink', link)}
    />
  );
}
