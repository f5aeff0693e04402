import {
  CalendarClock,
  ChartColumn,
  FolderGit2,
  History,
  Inbox,
  RadioTower,
  SquareKanban,
  Target,
} from 'lucide-react';

/** The screens at the top of the sidebar, in the order of their shortcuts. */
export const PLACES = [
  { screen: 'inbox', icon: Inbox },
  { screen: 'board', icon: SquareKanban },
  { screen: 'goals', icon: Target },
  { screen: 'schedules', icon: CalendarClock },
  { screen: 'usage', icon: ChartColumn },
  { screen: 'channels', icon: RadioTower },
  { screen: 'projects', icon: FolderGit2 },
  { screen: 'history', icon: History },
] as const;
