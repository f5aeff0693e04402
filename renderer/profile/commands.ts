import { SlidersHorizontal } from 'lucide-react';
import { navigate } from '../navigation.ts';
import type { Command } from '../palette/command.ts';
import { useTeam } from '../team/store.ts';
import { t } from './strings.ts';

export const commands = (): Command[] =>
  useTeam.getState().profiles.map(({ name, displayName }) => ({
    id: `agent.settings.${name}`,
    title: t('settingsOf', { name: displayName }),
    icon: SlidersHorizontal,
    run: () => navigate({ screen: 'profile', profile: name }),
  }));
