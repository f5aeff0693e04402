import { BookMarked, MessageSquare, UserPlus } from 'lucide-react';
import { SHORTCUTS } from '#shared/shortcuts.ts';
import { t as memory } from '../memory/strings.ts';
import { navigate } from '../navigation.ts';
import type { Command } from '../palette/command.ts';
import { addAgent } from './AddAgent.tsx';
import { useTeam } from './store.ts';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  { id: 'agent.new', title: t('add'), icon: UserPlus, shortcut: SHORTCUTS['agent.new'], run: addAgent },
  { id: 'go.memory', title: memory('team'), icon: BookMarked, run: () => navigate({ screen: 'memory' }) },
  ...useTeam.getState().profiles.map(({ name, displayName }) => ({
    id: `agent.chat.${name}`,
    title: t('chatWith', { name: displayName }),
    icon: MessageSquare,
    run: () => navigate({ screen: 'chat', profile: name }),
  })),
];
