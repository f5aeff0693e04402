// What a task's panel is made of. A feature joins by adding to one of these lists.
import type { ComponentType } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import { ChangesTab } from '../../files/ChangesTab.tsx';
import { FilesTab } from '../../files/FilesTab.tsx';
import { ReceiptSection } from '../../files/ReceiptSection.tsx';
import { t as files } from '../../files/strings.ts';
import { GoalLink } from '../../goals/GoalLink.tsx';
import { Lessons } from '../../memory/Lessons.tsx';
import { TaskProcesses } from '../../processes/Processes.tsx';
import { UnsandboxedTask } from '../../sandbox/marks.tsx';
import { TaskTodos } from '../../todo/Todos.tsx';
import { Details } from './Details.tsx';
import { Runs } from './Runs.tsx';
import { Standing } from './Standing.tsx';
import { t } from './strings.ts';
import { Timeline } from './Timeline.tsx';

/** It is shown afresh whenever the task changes. */
type Part = ComponentType<{ detail: TaskDetail }>;

interface PanelTab {
  id: string;
  label(detail: TaskDetail): string;
  /** Fills a flex column that scrolls, and brings its own padding. */
  Content: Part;
}

/** Stacked between the title and the tabs. */
export const SECTIONS: Part[] = [
  GoalLink,
  Standing,
  UnsandboxedTask,
  ReceiptSection,
  Lessons,
  TaskTodos,
  TaskProcesses,
];

export const TABS: [PanelTab, ...PanelTab[]] = [
  { id: 'timeline', label: () => t('timeline'), Content: Timeline },
  { id: 'files', label: () => files('files'), Content: FilesTab },
  { id: 'changes', label: () => files('changes'), Content: ChangesTab },
  { id: 'runs', label: ({ runs }) => `${t('runs')} ${runs.length || ''}`, Content: Runs },
  { id: 'details', label: () => t('details'), Content: Details },
];
