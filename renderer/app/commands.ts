import { Power, Settings } from 'lucide-react';
import { SHORTCUTS } from '#shared/shortcuts.ts';
import { desktop } from '../desktop.ts';
import { navigate } from '../navigation.ts';
import type { Command } from '../palette/command.ts';
import { PLACES } from './places.ts';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  ...[...PLACES, { screen: 'settings', icon: Settings } as const].map(({ screen, icon }) => ({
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
