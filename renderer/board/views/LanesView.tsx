import { clsx } from 'clsx';
import { Plus } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { VList } from 'virtua';
import { Where } from '../../backend/Where.tsx';
import { Agent, nameOf } from '../../team/Agent.tsx';
import { useTeam } from '../../team/store.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { newTask } from '../form/NewTask.tsx';
import { type Cell, laneOf } from '../layout.ts';
import { useCardKeys } from '../move/keyboard.ts';
import { useAimTint } from '../move/mouse.ts';
import { t } from '../strings.ts';
import { ColumnTitle } from './ColumnTitle.tsx';
import { useReveal } from './reveal.ts';
import { isCell, Slot } from './Slot.tsx';
import type { ViewProps } from './StatusView.tsx';

/** So that one agent's pile does not push the other lanes out of sight. */
const FOLDED_ROWS = 4;

interface Lane {
  agent: string | null;
  cells: Cell[];
  rows: number;
}

/** All lanes share one list. A lane's first row has its title above it. */
interface Row extends Lane {
  index: number;
}

function LaneTitle({ lane, toggle }: { lane: Lane; toggle: () => void }): ReactNode {
  const { agent, cells } = lane;
  const hidden = cells.reduce((sum, { tasks, shown }) => sum + tasks.length - shown, 0);
  return (
    <div className="flex h-9 items-center gap-2 px-1 pt-1">
      <h3 className="min-w-0 font-semibold">
        <Agent name={agent} />
      </h3>
      <Where agent={agent} />
      {agent !== null && (
        <IconButton
          icon={Plus}
          label={t('newTaskFor', { agent: nameOf(agent) })}
          onClick={() => newTask({ assignee: agent })}
        />
      )}
      {cells.some(({ tasks }) => tasks.length > FOLDED_ROWS) && (
        <Button variant="ghost" className="text-xs" aria-expanded={hidden === 0} onClick={toggle}>
          {hidden > 0 ? t('showMore', { count: hidden }) : t('showFewer')}
        </Button>
      )}
    </div>
  );
}

function LaneSlot({ cell, row: { index, rows } }: { cell: Cell; row: Row }): ReactNode {
  const tint = useAimTint((target) => isCell(target, cell));
  const name = t('cell', { agent: nameOf(cell.agent ?? null), column: t(cell.column) });
  return (
    <div
      role="group"
      aria-label={name}
      className={clsx(
        'grid min-h-11 min-w-0 flex-1 bg-well',
        index === 0 && 'rounded-t-lg pt-0.75',
        index === rows - 1 && 'rounded-b-lg pb-0.75',
        tint,
      )}
    >
      <Slot cell={cell} index={index} className="grid" />
    </div>
  );
}

export function LanesView({ tasks, columns, filter: { agent: only } }: ViewProps): ReactNode {
  const profiles = useTeam((team) => team.profiles);
  const [unfolded, setUnfolded] = useState<Lane['agent'][]>([]);
  const toggle = (agent: Lane['agent']): void =>
    setUnfolded(unfolded.includes(agent) ? unfolded.filter((it) => it !== agent) : [...unfolded, agent]);

  const lanes = useMemo(() => {
    const assignees = new Set(tasks.map(({ assignee }) => assignee));
    // Deleted agents keep a lane while they have cards.
    const agents = new Set([
      ...(assignees.has(null) ? [null] : []),
      ...profiles.map(({ name }) => name),
      ...assignees,
    ]);
    return (only === undefined ? [...agents] : [only]).map((agent): Lane => {
      const cells = laneOf(tasks, columns, agent, unfolded.includes(agent) ? Infinity : FOLDED_ROWS);
      return { agent, cells, rows: Math.max(1, ...cells.map(({ shown }) => shown)) };
    });
  }, [tasks, columns, profiles, only, unfolded]);
  const rows = lanes.flatMap((lane) =>
    Array.from({ length: lane.rows }, (_, index): Row => ({ ...lane, index })),
  );

  useCardKeys(lanes.map(({ cells }) => cells));
  const list = useReveal({
    ofCard: (id) => rows.findIndex(({ cells, index }) => cells.some((cell) => cell.tasks[index]?.id === id)),
    ofTarget: (target) =>
      rows.findLastIndex(
        ({ agent, index }) => agent === target.agent && index <= (('gap' in target && target.gap) || 0),
      ),
  });
  const countIn = (column: number): number =>
    lanes.reduce((sum, { cells }) => sum + (cells[column]?.tasks.length ?? 0), 0);

  return (
    <div className="flex min-h-0 flex-1 overflow-x-auto">
      <div className="flex flex-1 flex-col" style={{ minWidth: `${columns.length * 9 + 2}rem` }}>
        <div className="grid shrink-0 auto-cols-fr grid-flow-col gap-2 px-4">
          {columns.map((column, index) => (
            <ColumnTitle key={column} column={column} count={countIn(index)} />
          ))}
        </div>
        <VList ref={list} data={rows} itemSize={90} className="min-h-0 flex-1">
          {(row) => (
            <div key={`${row.agent}/${row.index}`} className={clsx('px-4', row === rows.at(-1) && 'pb-4')}>
              {row.index === 0 && <LaneTitle lane={row} toggle={() => toggle(row.agent)} />}
              <div className="flex gap-2">
                {row.cells.map((cell) => (
                  <LaneSlot key={cell.column} cell={cell} row={row} />
                ))}
              </div>
            </div>
          )}
        </VList>
      </div>
    </div>
  );
}
