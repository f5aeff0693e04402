import '@xyflow/react/dist/base.css';
import {
  BaseEdge,
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  getBezierPath,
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
import { Maximize, Minus, Plus, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import { IconButton } from '../../ui/Button.tsx';
import { t } from '../strings.ts';
import { arrange, type Linked, type Place } from './arrange.ts';
import { GAP, PITCH, SIZE, useShowStart, useSight } from './viewport.ts';

export interface GraphItem extends Linked {
  title: string;
}

interface Link {
  parent: string;
  child: string;
}

export interface GraphProps<Item extends GraphItem> {
  items: readonly Item[];
  /** Fills a box of 220 by 88 pixels. */
  render: (item: Item) => ReactNode;
  /** When this changes, the view goes back to the graph's start. */
  subject?: unknown;
  onLink: (link: Link) => void;
  onUnlink: (link: Link) => void;
}

const DOT = 10;

// With its size and handles known in advance, a node needs no measuring before its links are drawn.
const dot = { y: (SIZE.height - DOT) / 2, width: DOT, height: DOT };
const HANDLES: Node['handles'] = [
  { type: 'target', position: Position.Left, x: -DOT / 2, ...dot },
  { type: 'source', position: Position.Right, x: SIZE.width - DOT / 2, ...dot },
];
const HANDLE = 'size-2.5 rounded-full border border-dim bg-card! hover:border-accent hover:bg-accent!';

type ItemNode = Node<{ render: () => ReactNode }>;
type LinkEdge = Edge<{ label: string; remove: () => void }>;

function Box({ data }: NodeProps<ItemNode>): ReactNode {
  return (
    <div className="nopan pointer-events-auto h-full">
      {data.render()}
      <Handle type="target" position={Position.Left} className={HANDLE} />
      <Handle type="source" position={Position.Right} className={HANDLE} />
    </div>
  );
}

type Ends = Pick<EdgeProps, 'sourceX' | 'sourceY' | 'targetX' | 'targetY'>;

/** A link that skips a column runs between two rows, where no item hides it. Returns its path and its middle. */
function detour({ sourceX, sourceY, targetX, targetY }: Ends): [string, number, number] {
  const y = sourceY + ((targetY < sourceY ? -1 : 1) * PITCH.down) / 2;
  const bend = GAP.across / 2 - DOT / 2;
  const leave = `C ${sourceX + bend},${sourceY} ${sourceX + bend},${y} ${sourceX + 2 * bend},${y}`;
  const arrive = `C ${targetX - bend},${y} ${targetX - bend},${targetY} ${targetX},${targetY}`;
  return [`M ${sourceX},${sourceY} ${leave} H ${targetX - 2 * bend} ${arrive}`, (sourceX + targetX) / 2, y];
}

function Arrow({ data, markerEnd, ...ends }: EdgeProps<LinkEdge>): ReactNode {
  const [path, x, y] = ends.targetX - ends.sourceX > SIZE.width ? detour(ends) : getBezierPath(ends);
  return (
    <>
      <BaseEdge path={path} markerEnd={markerEnd} className="stroke-dim!" />
      <EdgeLabelRenderer>
        <button
          type="button"
          aria-label={data?.label}
          title={data?.label}
          style={{ left: x, top: y }}
          className="nopan pointer-events-auto absolute -translate-1/2 rounded-full border bg-card p-1 opacity-0 hover:opacity-100 focus-visible:opacity-100"
          onClick={data?.remove}
        >
          <X />
        </button>
      </EdgeLabelRenderer>
    </>
  );
}

const NODE_TYPES = { box: Box };
const EDGE_TYPES = { default: Arrow };

function Zoom({ showStart }: { showStart: () => void }): ReactNode {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-left" className="flex items-center rounded-lg border bg-card p-0.5">
      <IconButton icon={Plus} label={t('zoomIn')} onClick={() => void flow.zoomIn()} />
      <IconButton icon={Minus} label={t('zoomOut')} onClick={() => void flow.zoomOut()} />
      <IconButton icon={Maximize} label={t('fit')} onClick={showStart} />
      <span className="px-2 text-xs text-dim">{t('linkHint')}</span>
    </Panel>
  );
}

function Flow({ items, subject, render, onLink, onUnlink }: GraphProps<GraphItem>): ReactNode {
  const places = useMemo(() => arrange(items), [items]);
  const links = useMemo(() => {
    const byId = new Map(items.map((item) => [item.id, item]));
    return items.flatMap((child) =>
      child.parents.flatMap((id) => byId.get(id) ?? []).map((parent) => ({ parent, child })),
    );
  }, [items]);
  const placeOf = ({ id }: GraphItem): Place => places.get(id) as Place;

  const isReady = useReactFlow().viewportInitialized;
  const showStart = useShowStart(places);
  const restart = useEffectEvent(showStart);
  useEffect(() => restart(), [isReady, subject]);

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
      remove: () => onUnlink({ parent: parent.id, child: child.id }),
    },
  }));
  return (
    <div className="min-h-0 flex-1 [--xy-attribution-background-color:transparent] [&_a]:text-dim!">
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
        onConnect={({ source, target }) => onLink({ parent: source, child: target })}
      >
        <Zoom showStart={showStart} />
      </ReactFlow>
    </div>
  );
}

export function Canvas(props: GraphProps<GraphItem>): ReactNode {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}
