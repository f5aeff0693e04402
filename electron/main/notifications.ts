import { app, BrowserWindow, Notification } from 'electron';
import type { HostEvent } from '#shared/api/events.ts';
import type { Task, TaskEvent } from '#shared/board.ts';
import { gistOf } from '#shared/gist.ts';
import { wordsOf } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { type Notice, wordBurst } from './notices.ts';
import type { PreferenceStore } from './preferences.ts';
import type { Waiting } from './team-state.ts';
import type { Windows } from './windows.ts';

/** What happens within this long of a first notice shares its notification. */
const BURST_MS = 2000;
const MAX_CLICKABLE = 50;

interface Notifications {
  noteEvent(event: TaskEvent, task: Task): void;
  noteFailedChat(event: HostEvent & { type: 'chat.failed' }): void;
  /** Takes the whole inbox, and tells of what is new in it. */
  noteWaiting(waiting: Waiting[]): void;
  stop(): void;
}

/** Linux notification daemons read a body as markup. */
const asBody = (text: string): string =>
  process.platform === 'linux'
    ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
    : text;

/** `onOutcome` hears whether the system showed each one. */
export function startNotifications(
  preferences: PreferenceStore,
  windows: Windows,
  onOutcome: (isShown: boolean) => void,
): Notifications {
  const startedAt = Date.now();
  // By task, so that a blocked card and its inbox item are one notice.
  const burst = new Map<string, Notice>();
  let told = new Set<string>();
  // A notification that is garbage-collected no longer reports its click.
  let shown: Notification[] = [];
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    const { title, body, route } = wordBurst([...burst.values()], preferences.say);
    burst.clear();
    timer = undefined;
    if (!preferences.get().notifications) return;
    const notification = new Notification({ title, body: asBody(body) });
    notification.on('show', () => onOutcome(true));
    // macOS refuses those of an app that is not signed.
    notification.on('failed', () => {
      app.dock?.bounce('critical');
      onOutcome(false);
    });
    notification.on('click', () => windows.showMain(route)).show();
    shown = [...shown, notification].slice(-MAX_CLICKABLE);
  }

  function add(key: string, notice: Notice): void {
    burst.set(key, notice);
    timer ??= setTimeout(flush, BURST_MS);
  }

  return {
    noteEvent({ kind, actor, detail, phrase }, { id, title, summary }) {
      if (actor === PERSON) return;
      const route = { screen: 'board', task: id } as const;
      if (kind === 'completed') add(id, { kind: 'done', title, detail: gistOf(summary ?? ''), route });
      if (kind === 'blocked')
        add(id, { kind: 'waiting', title, detail: phrase?.[preferences.language()] ?? detail ?? '', route });
    },
    noteFailedChat({ profile, session, title, error }) {
      // A window that has the focus says so itself.
      if (BrowserWindow.getFocusedWindow()) return;
      const route = { screen: 'chat', profile, session } as const;
      add(session, { kind: 'failed', title, detail: error[preferences.language()], route });
    },
    noteWaiting(waiting) {
      for (const item of waiting) {
        const { id, task, kind, title, route, createdAt } = item;
        if (told.has(id) || createdAt < startedAt) continue;
        const detail = wordsOf(item)[preferences.language()];
        add(task ?? id, { kind: kind === 'failure' ? 'failed' : 'waiting', title, detail, route });
      }
      told = new Set(waiting.map(({ id }) => id));
    },
    stop: () => clearTimeout(timer),
  };
}
