import type { ReactNode } from 'react';
import { perform } from '../../host.ts';
import { Card } from '../Card.tsx';
import { Graph } from '../graph/Graph.tsx';
import type { ViewProps } from './StatusView.tsx';

export function GraphView({ tasks, filter }: ViewProps): ReactNode {
  return (
    <Graph
      subject={filter}
      items={tasks.toSorted((a, b) => a.createdAt - b.createdAt)}
      render={(task) => <Card task={task} inGraph />}
      onLink={(link) => void perform('task.link', link)}
      onUnlink={(link) => void perform('task.unlink', link)}
    />
  );
}
