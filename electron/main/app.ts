// Ties the desktop's parts together, from the first window to quitting.
import { app } from 'electron';
import type { Tour } from '#host/edges/tour/tour.ts';
import type { DesktopState } from '#shared/desktop.ts';
import type { Connection } from './connection.ts';
import { desktopHandlers } from './desktop-handlers.ts';
import { broadcast, pageFetched, serveWindows } from './ipc.ts';
import { HIDDEN_FLAG } from './login-item.ts';
import { adoptLoginPath } from './login-path.ts';
import { installMenus } from './menus.ts';
import { openPreferences } from './preferences.ts';
import { mayQuit } from './quit-notice.ts';
import { guardPages } from './security.ts';
import { openWindows } from './windows.ts';

const loadTour = async (root?: string): Promise<Tour> =>
  (await import('#host/edges/tour/tour.ts')).startTour({ root });

/** `tourFolder` is given when the app was launched for the tour alone. */
export async function startApp(tourFolder: string | null): Promise<void> {
  const preferences = openPreferences();
  // The host shares this thread with the windows. Some of its code loads while the page's process starts, and the
  // rest of its start goes beside the page's script.
  const parts = Promise.all([
    import('./connection.ts'),
    import('./presence.ts'),
    import('#shared/api/index.ts'),
  ]);
  let opened = Promise.all([adoptLoginPath(), pageFetched()]).then(async () =>
    open(tourFolder ? await loadTour(tourFolder) : null),
  );
  const windows = openWindows({ tour: tourFolder !== null });

  let notificationsFail = false;

  async function open(tour: Tour | null): Promise<Connection> {
    const [{ openConnection }, { startPresence }] = await parts;
    const connection = await openConnection(tour, preferences.language());
    const stopRelay = connection.on((event) => broadcast('host', event));
    const stopPresence = connection.failure
      ? null
      : startPresence({ host: connection, preferences, windows, quit, onNotified });
    return {
      ...connection,
      close() {
        stopRelay();
        stopPresence?.();
        return connection.close();
      },
    };
  }

  async function state(): Promise<DesktopState> {
    const { home, tour, failure } = await opened;
    return {
      preferences: preferences.get(),
      language: preferences.language(),
      home,
      tour,
      failure,
      notificationsFail,
    };
  }

  const announceState = (): void =>
    void state().then((state) => broadcast('desktop', { type: 'state.changed', state }));

  function onNotified(isShown: boolean): void {
    notificationsFail = !isShown;
    announceState();
  }

  async function quit(): Promise<void> {
    if (await mayQuit(await opened, preferences.say)) app.quit();
  }

  async function switchHome(home: 'own' | 'tour'): Promise<void> {
    if (tourFolder) {
      // This process keeps its own data in the tour's folder, which is about to go.
      app.relaunch({ args: process.argv.slice(1).filter((argument) => argument !== '--tour') });
      return app.quit();
    }
    const tour = home === 'tour' ? await loadTour() : null;
    opened = opened.then((previous) => previous.close()).then(() => open(tour));
    windows.restart({ tour: tour !== null });
  }

  async function restore(): Promise<void> {
    const { restoreDamaged } = await import('#host/edges/maintenance/restore.ts');
    const restored = opened.then((previous) => previous.close().then(() => restoreDamaged(previous.home)));
    const reopen = (): Promise<Connection> => open(null);
    opened = restored.then(reopen, reopen);
    await restored;
    windows.restart({ tour: false });
  }

  guardPages();
  serveWindows(() => opened, desktopHandlers({ state, preferences, windows, quit, switchHome, restore }));
  installMenus({ preferences, windows, quit });
  preferences.onChange(announceState);

  app.on('second-instance', (_, argv) => argv.includes(HIDDEN_FLAG) || windows.showMain());
  app.on('activate', () => windows.showMain());
  // With a listener here, closing the last window leaves the team working.
  app.on('window-all-closed', () => {});
  app.on('before-quit', () => windows.freeze());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void opened.then((connection) => connection.close()).finally(() => app.exit());
  });

  if (!process.argv.includes(HIDDEN_FLAG)) windows.restore();
  await opened;
}
