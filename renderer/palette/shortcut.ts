import { desktop } from '../desktop.ts';

const keysOf = (shortcut: string): string[] =>
  shortcut.replace('CmdOrCtrl', desktop.isMac ? 'Cmd' : 'Ctrl').split('+');

const MAC_SYMBOLS: Record<string, string> = { Cmd: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' };

export const formatShortcut = (shortcut: string): string =>
  desktop.isMac
    ? keysOf(shortcut)
        .map((key) => MAC_SYMBOLS[key] ?? key)
        .join('')
    : keysOf(shortcut).join(' ');

export function isPressed(shortcut: string, event: KeyboardEvent): boolean {
  const keys = keysOf(shortcut);
  const held = { Cmd: event.metaKey, Ctrl: event.ctrlKey, Alt: event.altKey, Shift: event.shiftKey };
  const key = keys.at(-1)?.toUpperCase();
  // Under a layout that is not Latin, the key's place stands for its letter.
  const isKey =
    event.key.toUpperCase() === key || (!/^[a-z]$/i.test(event.key) && event.code === `Key${key}`);
  return isKey && Object.entries(held).every(([modifier, down]) => keys.includes(modifier) === down);
}
