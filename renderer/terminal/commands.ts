import { SquareTerminal } from 'lucide-react';
import type { TerminalPlace } from '#shared/api/terminals.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { NEW_CHAT } from '../chat/place.ts';
import { host } from '../host.ts';
import { isChatWindow, useRoute } from '../navigation.ts';
import type { Command } from '../palette/command.ts';
import { useTeam } from '../team/store.ts';
import { openTerminal, usePane } from './store.ts';
import { t } from './strings.ts';

/** The agent or task on the screen, else the active agent. */
function placeOnScreen(): TerminalPlace {
  const route = useRoute.getState();
  if (route.screen === 'chat' && route.session !== NEW_CHAT)
    return { profile: route.profile, session: route.session };
  if ('profile' in route) return { profile: route.profile };
  if ('task' in route && route.task) return { task: route.task };
  return { profile: useTeam.getState().profiles.find(({ active }) => active)?.name ?? DEFAULT_PROFILE };
}

const openHere = (): Promise<void> => openTerminal(placeOnScreen());

async function toggle(): Promise<void> {
  if (isChatWindow || (await host.call('terminal.list', {})).length === 0) await openHere();
  else usePane.setState(({ shown }) => ({ shown: !shown }));
}

export const commands = (): Command[] => [
  { id: 'terminal.toggle', title: t('toggle'), icon: SquareTerminal, shortcut: 'Ctrl+`', run: toggle },
  { id: 'terminal.new', title: t('new'), icon: SquareTerminal, shortcut: 'CmdOrCtrl+Shift+T', run: openHere },
];
