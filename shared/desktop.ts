// What only the desktop app can do for a window. The main process implements it; the host knows nothing of it.
import { z } from 'zod';
import type { HostEvent } from './api/events.ts';
import { act, read } from './api/method.ts';
import type { Phrase } from './refusal.ts';

export type Language = keyof Phrase;

export const preferences = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  language: z.enum(['system', 'en', 'zh']),
  notifications: z.boolean(),
  /** Whether running tasks keep the computer from idling into sleep. */
  keepAwake: z.boolean(),
  startAtLogin: z.boolean(),
});

export type Preferences = z.output<typeof preferences>;

/** A place in the app. */
export const route = z.discriminatedUnion('screen', [
  z.object({ screen: z.literal('inbox') }),
  z.object({ screen: z.literal('board'), task: z.string().optional() }),
  z.object({ screen: z.literal('review'), id: z.string() }),
  z.object({ screen: z.literal('goals'), goal: z.string().optional(), task: z.string().optional() }),
  z.object({ screen: z.literal('chat'), profile: z.string(), session: z.string().optional() }),
  z.object({ screen: z.literal('profile'), profile: z.string(), tab: z.string().optional() }),
  z.object({ screen: z.literal('schedules') }),
  z.object({ screen: z.literal('projects') }),
  z.object({ screen: z.literal('memory'), project: z.string().optional() }),
  z.object({ screen: z.literal('history'), agent: z.string().optional() }),
  z.object({ screen: z.literal('channels') }),
  z.object({ screen: z.literal('usage') }),
  z.object({ screen: z.literal('settings') }),
]);

export type Route = z.output<typeof route>;

/** `damaged` when restoring a backup would help. */
export type StartFailure = Phrase & { damaged: boolean };

export interface DesktopState {
  preferences: Preferences;
  /** The preference, with `system` resolved. */
  language: Language;
  home: string;
  /** Whether this is the tour's throw-away home, with its scripted model. */
  tour: boolean;
  /** Why the host could not start. */
  failure: StartFailure | null;
  /** The system refused the latest notification. */
  notificationsFail: boolean;
}

const path = z.string().min(1);

export const desktopApi = {
  'app.state': read({}).returns<DesktopState>(),
  'app.prefer': act(preferences.partial().shape).returns<null>(),
  /** Connects again after a failure, or enters or leaves the tour. Every window then loads afresh. */
  'app.open': act({ home: z.enum(['own', 'tour']) }).returns<null>(),
  /** Replaces each damaged database with its latest backup, and connects again. */
  'app.restore': act({}).returns<null>(),
  'app.quit': act({}).returns<null>(),

  /** Opens an agent's chat in a window of its own. */
  'window.chat': act({ profile: z.string(), session: z.string().optional() }).returns<null>(),
  /** Brings the main window forward, at that place. */
  'window.main': act({ route }).returns<null>(),

  'pick.folder': act({ startIn: path.optional() }).returns<string | null>(),
  'pick.files': act({}).returns<string[]>(),
  /** Where to save a new file, for which `name` is suggested. */
  'pick.target': act({ name: path }).returns<string | null>(),
  /** Asks where to save the text, and saves it. False if the person cancels. */
  'file.save': act({ name: z.string(), text: z.string() }).returns<boolean>(),
  /** Shows a file or folder in the file manager. It is never opened, so never executed. */
  'path.reveal': act({ path }).returns<null>(),
  /** Opens a file in the system's program for it, if its type cannot run code. */
  'path.open': act({ path }).returns<null>(),
  /** Only `http`, `https` and `mailto`. */
  'link.open': act({ url: z.string() }).returns<null>(),
  'clipboard.write': act({ text: z.string() }).returns<null>(),
  'clipboard.read': read({}).returns<string>(),
};

type DesktopApi = typeof desktopApi;
export type DesktopMethod = keyof DesktopApi;
export type DesktopParams<Name extends DesktopMethod> = z.input<DesktopApi[Name]['params']>;
export type DesktopResult<Name extends DesktopMethod> = Required<DesktopApi[Name]>['result'];

export type DesktopEvent =
  | { type: 'state.changed'; state: DesktopState }
  | { type: 'navigate'; route: Route }
  /** A native menu item was chosen: run the palette's command of that id. */
  | { type: 'command'; id: string };

/** The events on each IPC channel. A channel's calls are those of `api` or of `desktopApi`. */
export interface ChannelEvents {
  host: HostEvent;
  desktop: DesktopEvent;
}

export type Channel = keyof ChannelEvents;

/** All that the preload script gives a page, as `window.troupe`. */
export interface Bridge<DroppedFile> {
  platform: string;
  /** An `Answer` as JSON: the bridge copies an object field by field, which takes long for a large board. */
  call(channel: Channel, name: string, params: unknown): Promise<string>;
  on<Name extends Channel>(channel: Name, listener: (event: ChannelEvents[Name]) => void): void;
  pathOf(file: DroppedFile): string;
}
