import { Plus, SearchX, SquareKanban } from 'lucide-react';
import {
  type ComponentType,
  memo,
  type ReactNode,
  useDeferredValue,
  useEffect,
  useMemo,
  useState,
} from 'react';
import type { Task } from '#shared/board.ts';
import { Button } from '../ui/Button.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { BoardHeader } from './BoardHeader.tsx';
import { newTask } from './form/NewTask.tsx';
import { columnsFor, type Filter, filterTasks, NO_FILTER } from './layout.ts';
import { Carrying } from './move/Carrying.tsx';
import { followTasks, setFilter, useBoardView, useTasks, type VIEWS } from './store.ts';
import { t } from './strings.ts';
import { GraphView } from './views/GraphView.tsx';
import { LanesView } from './views/LanesView.tsx';
import { StatusView, type ViewProps } from './views/StatusView.tsx';

const VIEW_OF: Record<(typeof VIEWS)[number], ComponentType<ViewProps>> = {
  status: StatusView,
  lanes: LanesView,
  graph: GraphView,
};

const Cards = memo(function Cards({
  all,
  filter,
}: {
  all: ReadonlyMap<string, Task>;
  filter: Filter;
}): ReactNode {
  const View = VIEW_OF[useBoardView((state) => state.view)];
  const archived = useBoardView((state) => state.archived);
  const columns = useMemo(() => columnsFor([...all.values()], archived), [all, archived]);
  const tasks = useMemo(() => filterTasks(all.values(), filter), [all, filter]);
  // The benchmark times a launch up to this mark. The lists fill during the next frame, so it follows that frame.
  useEffect(() => void requestAnimationFrame(() => setTimeout(() => performance.mark('usable'))), []);
  if (tasks.length > 0) return <View tasks={tasks} filter={filter} columns={columns} />;
  return all.size > 0 ? (
    <Empty icon={SearchX} title={t('noMatch')}>
      <Button onClick={() => setFilter(NO_FILTER)}>{t('clearFilter')}</Button>
    </Empty>
  ) : (
    <Empty icon={SquareKanban} title={t('empty')} hint={t('emptyHint')}>
      <Button icon={Plus} onClick={() => newTask()}>
        {t('firstTask')}
      </Button>
    </Empty>
  );
});

function Board(): ReactNode {
  const board = useBoardView((state) => state.board);
  const archived = useBoardView((state) => state.archived);
  // Typing in the search field comes first; the cards follow when there is time.
  const filter = useDeferredValue(useBoardView((state) => state.filter));
  const { tasks, error } = useTasks();
  const [round, setRound] = useState(0);
  useEffect(() => followTasks(board, archived), [board, archived, round]);
  return (
    <Loaded query={{ data: tasks, error, reload: () => setRound(round + 1) }}>
      {(all) => <Cards all={all} filter={filter} />}
    </Loaded>
  );
}

export function BoardScreen(): ReactNode {
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <BoardHeader />
      <Board />
      <Carrying />
    </div>
  );
}
