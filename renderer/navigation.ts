import { create } from 'zustand';
import type { Route } from '#shared/desktop.ts';
import { desktop } from './desktop.ts';

/** Whether this window holds one agent's chat and nothing else. */
export const isChatWindow = new URLSearchParams(location.search).has('chat');

// The address holds the route, so that a reload keeps it and the main process can remember it.
const addressed = location.hash.slice(1);

export const useRoute = create<Route>(() =>
  addressed ? JSON.parse(decodeURIComponent(addressed)) : { screen: 'board' },
);

/** A chat window shows chats; it hands any other place to the main window. */
export function navigate(route: Route): void {
  if (isChatWindow && route.screen !== 'chat') return void desktop.call('window.main', { route });
  history.replaceState(null, '', `#${encodeURIComponent(JSON.stringify(route))}`);
  useRoute.setState(route, true);
}

desktop.on((event) => event.type === 'navigate' && navigate(event.route));
