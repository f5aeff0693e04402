import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { DEFAULT_BOARD, type Task } from '#shared/board.ts';
import type { Phrase } from '#shared/refusal.ts';
import { follow, host, type ReloadOn } from '../host.ts';
import { navigate, useRoute } from '../navigation.ts';
import { type Filter, NO_FILTER } from './layout.ts';

export const VIEWS = ['status', 'lanes', 'graph'] as const;

interface BoardView {
  /** The slug of the board that is shown. */
  board: string;
  view: (typeof VIEWS)[number];
  archived: boolean;
  filter: Filter;
}

/** A filter is not remembered, so that the app never starts with tasks hidden. */
export const useBoardView = create<BoardView>()(
  persist((): BoardView => ({ board: DEFAULT_BOARD, view: 'status', archived: false, filter: NO_FILTER }), {
    name: 'board',
    partialize: ({ board, view }) => ({ board, view }),
  }),
);

export const setFilter = (changes: Partial<Filter>): void =>
  void useBoardView.setState(({ filter }) => ({ filter: { ...filter, ...changes } }));

/** Beside the goal that is shown, or else beside the board. */
export function openTask(task?: string): void {
  const route = useRoute.getState();
  navigate(route.screen === 'goals' && route.goal ? { ...route, task } : { screen: 'board', task });
}

export function showBoard(board: string): void {
  useBoardView.setState({ board, filter: NO_FILTER });
  navigate({ screen: 'board' });
}

interface Tasks {
  /** The cards of the board that is shown, by id. Undefined while they load. */
  tasks: ReadonlyMap<string, Task> | undefined;
  error: Phrase | null;
}

export const useTasks = create<Tasks>(() => ({ tasks: undefined, error: null }));

const IN_LINE = ['ready', 'review'] as const;

const outdates =
  (cards: 'in_line' | 'all'): ReloadOn =>
  (event) =>
    event.type === 'board.changed' && event.cards === cards;

/** Changed cards are put in place, as loading a large board for every change would stall the window. */
export function followTasks(board: string, archived: boolean): () => void {
  function putInPlace(changed: Task[]): void {
    const known = useTasks.getState().tasks;
    if (!known || changed.length === 0) return;
    const tasks = new Map(known);
    for (const task of changed) {
      if (task.board === board && (archived || task.status !== 'archived')) tasks.set(task.id, task);
      else tasks.delete(task.id);
    }
    useTasks.setState({ tasks });
  }

  const stops = [
    follow('task.list', { board, archived }, outdates('all'), ({ data, error }) =>
      useTasks.setState({ tasks: data && new Map(data.map((task) => [task.id, task])), error }),
    ),
    ...IN_LINE.map((status) =>
      follow('task.list', { board, status }, outdates('in_line'), ({ data = [] }) => putInPlace(data)),
    ),
    host.on((event) => event.type === 'tasks.changed' && putInPlace(event.tasks)),
  ];
  return () => {
    for (const stop of stops) stop();
    useTasks.setState({ tasks: undefined, error: null });
  };
}
