import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TerminalPlace } from '#shared/api/terminals.ts';
import { desktop } from '../desktop.ts';
import { perform } from '../host.ts';
import { isChatWindow, useRoute } from '../navigation.ts';

interface Pane {
  shown: boolean;
  height: number;
  /** The chosen terminal's id. When that is gone, the newest stands in. */
  chosen: string | null;
}

export const usePane = create<Pane>()(
  persist((): Pane => ({ shown: false, height: Math.round(innerHeight * 0.28), chosen: null }), {
    name: 'terminal',
  }),
);

// A chat window has no pane, and opens its terminals in the main window's.
addEventListener('storage', () => void usePane.persist.rehydrate());

/** Opens a shell in an agent's working folder or a task's workspace, and shows it. */
export async function openTerminal(place: TerminalPlace): Promise<void> {
  const terminal = await perform('terminal.open', { place });
  if (!terminal) return;
  usePane.setState({ shown: true, chosen: terminal.id });
  if (isChatWindow) await desktop.call('window.main', { route: useRoute.getState() });
}
