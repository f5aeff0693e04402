import type { Terminal } from '@xterm/xterm';
import { host } from '../host.ts';

/**
 * Draws the host's output until the returned function is called. More is asked for only when the last has been
 * drawn, and that is what holds a flooding program back.
 */
export function followOutput(id: string, terminal: Terminal, afterRedraw: () => void): () => void {
  let from: number | null = null;
  let unread = false;
  let reading = false;
  let stopped = false;

  async function readAll(): Promise<void> {
    while (unread && !stopped) {
      unread = false;
      const { text, end, redraw } = await host.call('terminal.read', { id, from });
      if (stopped) return;
      if (redraw) {
        terminal.reset();
        terminal.resize(redraw.columns, redraw.rows);
      }
      if (text) {
        await new Promise<void>((resolve) => terminal.write(text, resolve));
        unread = true;
      }
      from = end;
      if (redraw && !stopped) afterRedraw();
    }
  }

  function wake(): void {
    unread = true;
    if (reading) return;
    reading = true;
    // A read is refused only once the terminal has closed, and then its tab goes too.
    void readAll()
      .catch(() => (stopped = true))
      .finally(() => (reading = false));
  }

  const stopListening = host.on((event) => event.type === 'terminal.output' && event.id === id && wake());
  wake();
  return () => {
    stopped = true;
    stopListening();
  };
}
