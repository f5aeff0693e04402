import type { Bridge, Channel, ChannelEvents } from '#shared/desktop.ts';
import { unwrap } from '#shared/refusal.ts';

declare global {
  interface Window {
    troupe: Bridge<File>;
  }
}

/** Rejects with a `Refusal`. */
export async function callOver<Result>(channel: Channel, name: string, params: unknown): Promise<Result> {
  return unwrap<Result>(JSON.parse(await window.troupe.call(channel, name, params)));
}

/** Subscribes once and fans out in the page, since each crossing of the bridge copies the event. */
export function eventsOf<Name extends Channel>(
  channel: Name,
): (listener: (event: ChannelEvents[Name]) => void) => () => void {
  const listeners = new Set<(event: ChannelEvents[Name]) => void>();
  window.troupe.on(channel, (event) => listeners.forEach((listener) => listener(event)));
  return (listener) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
}
