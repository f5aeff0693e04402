// The main window and the chat windows, and where each of them was last time.
import { BrowserWindow, nativeImage, nativeTheme, screen } from 'electron';
import { z } from 'zod';
import icon from '#resources/icons/window.png?inline';
import { type DesktopEvent, type Route, route } from '#shared/desktop.ts';
import { PRELOAD_SCRIPT } from './paths.ts';
import { savedFile } from './saved.ts';
import { PAGE_URL, pageSession } from './security.ts';

const place = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }).optional(),
  maximized: z.boolean().optional(),
  route: route.optional(),
});
type Place = z.output<typeof place>;

const layout = z.object({ main: place, chats: z.array(place) });
type Layout = z.output<typeof layout>;

const SIZES = {
  main: { width: 1280, height: 820, minWidth: 900, minHeight: 600 },
  chat: { width: 720, height: 780, minWidth: 480, minHeight: 420 },
};

export interface Windows {
  /** Opens the windows that were open last time. */
  restore(): void;
  showMain(route?: Route): void;
  showChat(route: Route): void;
  /** Runs a palette command in the window that has the focus, or else in the main one. */
  command(id: string): void;
  /** Replaces every window, for another home. */
  restart(options: { tour: boolean }): void;
  /** The app is quitting: the windows that close from now on come back next time. */
  freeze(): void;
}

/** A display may have been unplugged since. */
const isOnScreen = ({ x, y, width }: Electron.Rectangle): boolean =>
  screen
    .getAllDisplays()
    .some(({ bounds: b }) => x + width > b.x && x < b.x + b.width && y >= b.y && y < b.y + b.height);

function routeIn(url: string): Route | undefined {
  try {
    return route.parse(JSON.parse(decodeURIComponent(new URL(url).hash.slice(1))));
  } catch {
    return undefined;
  }
}

function send({ webContents }: BrowserWindow, event: DesktopEvent): void {
  if (webContents.isLoading()) webContents.once('did-stop-loading', () => webContents.send('desktop', event));
  else webContents.send('desktop', event);
}

function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}

export function openWindows({ tour }: { tour: boolean }): Windows {
  const file = savedFile('windows.json', layout);

  let session = pageSession(tour);
  let saved: Layout = file.read() ?? { main: {}, chats: [] };
  let main: BrowserWindow | null = null;
  let frozen = false;

  function save(): void {
    try {
      if (!tour && !frozen) file.write(saved);
    } catch (error) {
      // A full disk must not keep a window from moving or closing. The places that were saved before stay.
      console.error(error);
    }
  }

  function open(kind: keyof typeof SIZES, at: Place): BrowserWindow {
    const window = new BrowserWindow({
      ...SIZES[kind],
      ...(at.bounds && isOnScreen(at.bounds) && at.bounds),
      title: 'Troupe',
      icon: nativeImage.createFromDataURL(icon),
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#19191b' : '#ffffff',
      webPreferences: { session, preload: PRELOAD_SCRIPT, sandbox: true, contextIsolation: true },
    });
    if (at.maximized) window.maximize();
    const note = (): void =>
      void Object.assign(at, { bounds: window.getNormalBounds(), maximized: window.isMaximized() });
    window.on('resize', note).on('move', note);
    window.webContents.on('did-navigate-in-page', (_, url) => (at.route = routeIn(url)));
    window.webContents.on('render-process-gone', (_, { reason }) => {
      if (reason === 'crashed' || reason === 'oom') window.reload();
    });
    window.on('closed', () => {
      if (window === main) main = null;
      saved.chats = saved.chats.filter((chat) => chat !== at);
      save();
    });
    const hash = at.route ? `#${encodeURIComponent(JSON.stringify(at.route))}` : '';
    // It rejects only when the window is closed or reloaded first.
    window.loadURL(`${PAGE_URL}${kind === 'chat' ? '?chat' : ''}${hash}`).catch(() => {});
    return window;
  }

  function showMain(route?: Route): BrowserWindow {
    if (route) saved.main.route = route;
    if (!main) return (main = open('main', saved.main));
    if (route) send(main, { type: 'navigate', route });
    bringForward(main);
    return main;
  }

  function restore(): void {
    showMain();
    for (const chat of saved.chats) open('chat', chat);
  }

  return {
    restore,
    showMain: (route) => void showMain(route),
    showChat(route) {
      const chat = { route };
      saved.chats.push(chat);
      open('chat', chat);
    },
    command: (id) => send(BrowserWindow.getFocusedWindow() ?? showMain(), { type: 'command', id }),
    restart(options) {
      const { bounds, maximized } = saved.main;
      for (const window of BrowserWindow.getAllWindows()) window.destroy();
      tour = options.tour;
      session = pageSession(tour);
      saved = { main: { bounds, maximized }, chats: [] };
      main = null;
      restore();
    },
    freeze() {
      save();
      frozen = true;
    },
  };
}
