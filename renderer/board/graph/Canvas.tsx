import {
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Panel,
  Position,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
} from '@xyflow/react';
import { Maximize, Minus, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import type { Task } from '#shared/board.ts';
import '@xyflow/react/dist/base.css';
import { perform } from '../../host.ts';
import { useRoute } from '../../navigation.ts';
import { IconButton } from '../../ui/Button.tsx';
import { t } from '../strings.ts';
import { arrange, type Place } from './arrange.ts';
import { Arrow, type LinkEdge } from './Arrow.tsx';
import { DOT, PITCH, SIZE, useKeepInSight, useShowStart, useSight } from './viewport.ts';

interface GraphProps {
  items: readonly Task[];
  /** Fills a box of 220 by 88 pixels. */
  render: (item: Task) => ReactNode;
  /** When this changes, the view goes back to the graph's start. */
  subject?: unknown;
}

// With its size and handles known in advance, a node needs no measuring before its links are drawn.
const dot = { y: (SIZE.height - DOT) / 2, width: DOT, height: DOT };
const HANDLES: Node['handles'] = [
  { type: 'target', position: Position.Left, x: -DOT / 2, ...dot },
  { type: 'source', position: Position.Right, x: SIZE.width - DOT / 2, ...dot },
];
const HANDLE = 'size-2.5 rounded-full border border-dim bg-card! hover:border-accent hover:bg-accent!';

type ItemNode = Node<{ render: () => ReactNode }>;

function Box({ data }: NodeProps<ItemNode>): ReactNode {
  return (
    <div className="nopan pointer-events-auto h-full">
      {data.render()}
      <Handle type="target" position={Position.Left} className={HANDLE} />
      <Handle type="source" position={Position.Right} className={HANDLE} />
    </div>
  );
}

const NODE_TYPES = { box: Box };
const EDGE_TYPES = { default: Arrow };

function Zoom({ showStart }: { showStart: () => void }): ReactNode {
  const flow = useReactFlow();
  return (
    <Panel data-repeats position="bottom-left" className="flex items-center rounded-lg border bg-card p-0.5">
      <IconButton icon={Plus} label={t('zoomIn')} onClick={() => void flow.zoomIn()} />
      <IconButton icon={Minus} label={t('zoomOut')} onClick={() => void flow.zoomOut()} />
      <IconButton icon={Maximize} label={t('fit')} onClick={showStart} />
      <span className="px-2 text-xs text-dim @max-md:hidden">{t('linkHint')}</span>
    </Panel>
  );
}

function Flow({ items, subject, render }: GraphProps): ReactNode {
  const places = useMemo(() => arrange(items), [items]);
  const links = useMemo(() => {
    const byId = new Map(items.map((item) => [item.id, item]));
    return items.flatMap((child) =>
      child.parents.flatMap((id) => byId.get(id) ?? []).map((parent) => ({ parent, child })),
    );
  }, [items]);
  const placeOf = ({ id }: Task): Place => places.get(id) as Place;

  const isReady = useReactFlow().viewportInitialized;
  const showStart = useShowStart(places);
  const restart = useEffectEvent(showStart);
  useEffect(() => restart(), [isReady, subject]);
  const open = useRoute((route) => ('task' in route ? route.task : undefined));
  useKeepInSight(open ? places.get(open) : undefined);

  const isInSight = useSight();
  const shownLinks = links.filter(({ parent, child }) => isInSight(placeOf(parent), placeOf(child)));
  const ends = new Set(shownLinks.flatMap(({ parent, child }) => [parent, child]));
  const nodes = items
    .filter((item) => ends.has(item) || isInSight(placeOf(item), placeOf(item)))
    .map((item): ItemNode => ({
      id: item.id,
      type: 'box',
      ...SIZE,
      measured: SIZE,
      handles: HANDLES,
      position: { x: placeOf(item).column * PITCH.across, y: placeOf(item).row * PITCH.down },
      data: { render: () => render(item) },
    }));
  const edges = shownLinks.map(({ parent, child }): LinkEdge => ({
    id: `${parent.id}>${child.id}`,
    source: parent.id,
    target: child.id,
    ariaLabel: t('link', { child: child.title, parent: parent.title }),
    markerEnd: { type: MarkerType.ArrowClosed, color: 'var(--color-dim)', width: 18, height: 18 },
    data: {
      label: t('unlink', { child: child.title, parent: parent.title }),
      remove: () => void perform('task.unlink', { parent: parent.id, child: child.id }),
    },
  }));
  return (
    <div className="@container min-h-0 flex-1 [--xy-attribution-background-color:transparent] [&_a]:text-dim!">
      <ReactFlow
        aria-label={t('graph')}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        minZoom={0.4}
        maxZoom={1.5}
        panOnScroll
        onlyRenderVisibleElements
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        panActivationKeyCode={null}
        onConnect={({ source, target }) => void perform('task.link', { parent: source, child: target })}
      >
        <Zoom showStart={showStart} />
      </ReactFlow>
    </div>
  );
}

export function Canvas(props: GraphProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}
