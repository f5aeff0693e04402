import type { MenuItemConstructorOptions as Item } from 'electron';
import type { Route } from '#shared/desktop.ts';
import { oneLine } from './one-line.ts';
import type { Say } from './preferences.ts';
import type { TeamState } from './team-state.ts';
import type { Windows } from './windows.ts';

const MAX_LISTED = 6;

interface Actions {
  windows: Windows;
  pause: (paused: boolean) => void;
  quit: () => Promise<void>;
}

export function headline({ running, waiting, paused }: TeamState, say: Say): string {
  const parts = [
    paused && say('Paused', '已暂停'),
    running.length > 0 && say(`${running.length} working`, `${running.length} 项进行中`),
    waiting.length > 0 && say(`${waiting.length} waiting for you`, `${waiting.length} 项等你处理`),
  ];
  return parts.filter(Boolean).join(' · ') || say('Idle', '空闲');
}

export function trayMenu(team: TeamState, say: Say, { windows, pause, quit }: Actions): Item[] {
  const link = (label: string, route: Route): Item => ({
    // A lone & would mark a shortcut letter.
    label: oneLine(label, 60).replaceAll('&', '&&'),
    click: () => windows.showMain(route),
  });
  return [
    { label: headline(team, say), enabled: false },
    ...team.waiting
      .slice(0, MAX_LISTED)
      .map(({ title, route }) => link(say(`Needs you: ${title}`, `需要你：${title}`), route)),
    ...team.running
      .slice(0, MAX_LISTED)
      .map(({ id, title, assignee }) => link(`${assignee}: ${title}`, { screen: 'board', task: id })),
    { type: 'separator' },
    { label: say('Open Troupe', '打开 Troupe'), click: () => windows.showMain() },
    {
      label: team.paused ? say('Resume Team', '恢复团队') : say('Pause Team', '暂停团队'),
      click: () => pause(!team.paused),
    },
    { label: say('Quit Troupe', '退出 Troupe'), click: () => void quit() },
  ];
}
