import { Pause, Play, Plus, SquareKanban, StickyNote } from 'lucide-react';
import { SHORTCUTS } from '#shared/shortcuts.ts';
import { host, perform } from '../host.ts';
import type { Command } from '../palette/command.ts';
import { newBoard } from './BoardPicker.tsx';
import { newTask } from './form/NewTask.tsx';
import { columnOf, filterTasks, NO_FILTER } from './layout.ts';
import { openTask } from './store.ts';
import { t } from './strings.ts';

const MOST_FOUND = 8;

export const commands = (): Command[] => [
  { id: 'task.new', title: t('newTask'), icon: Plus, shortcut: SHORTCUTS['task.new'], run: () => newTask() },
  { id: 'board.new', title: t('newBoard'), icon: SquareKanban, run: newBoard },
  {
    id: 'team.pause',
    title: t('pauseTeam'),
    icon: Pause,
    run: () => perform('board.pause', { paused: true }),
  },
  {
    id: 'team.resume',
    title: t('resumeTeam'),
    icon: Play,
    run: () => perform('board.pause', { paused: false }),
  },
];

export const search = async (text: string): Promise<Command[]> =>
  filterTasks(await host.call('task.list', { archived: true }), { ...NO_FILTER, text })
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .slice(0, MOST_FOUND)
    .map((task) => ({
      id: `task.open.${task.id}`,
      title: task.title,
      detail: t(columnOf(task)),
      icon: StickyNote,
      run: () => openTask(task.id),
    }));
