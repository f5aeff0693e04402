import { CalendarClock, ChartColumn, Inbox, Power, RadioTower, Settings, SquareKanban } from 'lucide-react';
import { SHORTCUTS } from '#shared/shortcuts.ts';
import { desktop } from '../desktop.ts';
import { navigate } from '../navigation.ts';
import type { Command } from '../palette/command.ts';
import { t } from './strings.ts';

const PLACES = [
  { screen: 'inbox', icon: Inbox },
  { screen: 'board', icon: SquareKanban },
  { screen: 'schedules', icon: CalendarClock },
  { screen: 'usage', icon: ChartColumn },
  { screen: 'channels', icon: RadioTower },
  { screen: 'settings', icon: Settings },
] as const;

export const commands = (): Command[] => [
  ...PLACES.map(({ screen, icon }) => ({
    id: `go.${screen}`,
    title: t(screen),
    icon,
    shortcut: SHORTCUTS[`go.${screen}`],
    run: () => navigate({ screen }),
  })),
  {
    id: 'app.quit',
    title: t('quit'),
    icon: Power,
    shortcut: SHORTCUTS['app.quit'],
    run: () => desktop.call('app.quit', {}),
  },
];
