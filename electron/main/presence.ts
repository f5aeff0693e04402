// What the app does outside its windows: the tray, the badge, notifications and keeping the computer awake.
import { app, nativeImage, powerSaveBlocker, Tray, Menu } from 'electron';
import attentionIcon from '#resources/icons/tray-attention.png?inline';
import plainIcon from '#resources/icons/tray.png?inline';
import type { HostEvent } from '#shared/api/events.ts';
import type { HostClient } from '#shared/api/index.ts';
import { startNotifications } from './notifications.ts';
import type { PreferenceStore } from './preferences.ts';
import { loadTeamState, type TeamState } from './team-state.ts';
import { headline, trayMenu } from './tray-menu.ts';
import type { Windows } from './windows.ts';

interface Parts {
  host: HostClient;
  preferences: PreferenceStore;
  windows: Windows;
  quit: () => Promise<void>;
  onNotified: (isShown: boolean) => void;
}

const OUTDATING: HostEvent['type'][] = ['reconnected', 'tasks.changed', 'board.changed', 'inbox.changed'];
const REFRESH_DELAY_MS = 250;

function trayImage(dataURL: string): Electron.NativeImage {
  const image = nativeImage.createEmpty();
  image.addRepresentation({ scaleFactor: 2, dataURL });
  return image;
}

/** Returns the function that ends it. */
export function startPresence({ host, preferences, windows, quit, onNotified }: Parts): () => void {
  const images = { plain: trayImage(plainIcon), attention: trayImage(attentionIcon) };
  const tray = new Tray(images.plain);
  if (process.platform !== 'darwin') tray.on('click', () => windows.showMain());
  const notifications = startNotifications(preferences, windows, onNotified);
  let blocker: number | null = null;
  let refresh: NodeJS.Timeout | undefined;

  function keepAwake(wanted: boolean): void {
    if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== null) {
      powerSaveBlocker.stop(blocker);
      blocker = null;
    }
  }

  function show(team: TeamState): void {
    if (tray.isDestroyed()) return;
    const { say } = preferences;
    const pause = (paused: boolean): void => void host.call('board.pause', { paused }).catch(console.error);
    tray.setImage(team.waiting.length > 0 ? images.attention : images.plain);
    tray.setToolTip(`Troupe: ${headline(team, say)}`);
    tray.setContextMenu(Menu.buildFromTemplate(trayMenu(team, say, { windows, pause, quit })));
    app.setBadgeCount(team.waiting.length);
    keepAwake(preferences.get().keepAwake && team.running.length > 0);
    notifications.noteWaiting(team.waiting);
  }

  function outdate(): void {
    refresh ??= setTimeout(() => {
      refresh = undefined;
      loadTeamState(host).then(show, console.error);
    }, REFRESH_DELAY_MS);
  }

  const stops = [
    preferences.onChange(outdate),
    host.on((event) => {
      if (event.type === 'task.event') notifications.noteEvent(event.event, event.task);
      if (event.type === 'chat.failed') notifications.noteFailedChat(event);
      if (OUTDATING.includes(event.type)) outdate();
    }),
  ];
  outdate();

  return () => {
    for (const stop of stops) stop();
    clearTimeout(refresh);
    notifications.stop();
    keepAwake(false);
    tray.destroy();
  };
}
