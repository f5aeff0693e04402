import type { ReactNode } from 'react';
import { Card } from '../Card.tsx';
import { Graph } from '../graph/Graph.tsx';
import type { ViewProps } from './StatusView.tsx';

export function GraphView({ tasks, filter }: ViewProps): ReactNode {
  return (
    <Graph
      subject={filter}
      items={tasks.toSorted((a, b) => a.createdAt - b.createdAt)}
      render={(task) => <Card task={task} inGraph />}
    />
  );
}
