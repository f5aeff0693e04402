// What one terminal has shown, and the flow control between its shell and the window that reads it.
import { SerializeAddon } from '@xterm/addon-serialize/lib/addon-serialize.mjs';
import xterm from '@xterm/headless';
import type { Terminal, TerminalSize } from '#backends/backend.ts';
import { SCROLLBACK_LINES, type TerminalOutput } from '#shared/api/terminals.ts';

/** In characters that the shell has printed and the reader has not acknowledged. */
const PAUSE_ABOVE = 100_000;
const RESUME_BELOW = 5000;

/** A window that closes says no goodbye. A reader that keeps a paused shell waiting this long is taken as gone. */
const PATIENCE_MS = 2000;

export interface Screen {
  read(from: number | null): TerminalOutput;
  resize(size: TerminalSize): void;
  dispose(): void;
}

/** `onOutput` is called when a reader that had caught up has something to read again. */
export function keepScreen(terminal: Terminal, size: TerminalSize, onOutput: () => void): Screen {
  // An emulator and not a log, since a replayed log would ask its questions again and start mid-sequence.
  const emulator = new xterm.Terminal({
    cols: size.columns,
    rows: size.rows,
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
  });
  const serializer = new SerializeAddon();
  emulator.loadAddon(serializer);

  let printed = 0;
  let emulated = 0;
  /** The end of what was emulated, which the reader has yet to acknowledge. Null while there is no reader. */
  let backlog: string | null = null;
  let paused = false;
  let patience: NodeJS.Timeout | undefined;

  function regulate(): void {
    const unacknowledged = printed - emulated + (backlog?.length ?? 0);
    if (!paused && unacknowledged > PAUSE_ABOVE) {
      paused = true;
      terminal.pause();
      patience = setTimeout(forgetReader, PATIENCE_MS);
    } else if (paused && unacknowledged < RESUME_BELOW) {
      paused = false;
      clearTimeout(patience);
      terminal.resume();
    }
  }

  function forgetReader(): void {
    backlog = null;
    regulate();
  }

  terminal.onData((text) => {
    printed += text.length;
    regulate();
    emulator.write(text, () => {
      emulated += text.length;
      const caughtUp = backlog === '';
      if (backlog !== null) backlog += text;
      regulate();
      if (caughtUp) onOutput();
    });
  });

  return {
    read(from) {
      const unread = from === null ? Infinity : emulated - from;
      const rest =
        backlog !== null && unread <= backlog.length ? backlog.slice(backlog.length - unread) : null;
      backlog = rest ?? '';
      if (paused) patience?.refresh();
      regulate();
      if (rest !== null) return { text: rest, end: emulated, redraw: null };
      return {
        text: serializer.serialize(),
        end: emulated,
        redraw: { columns: emulator.cols, rows: emulator.rows },
      };
    },
    resize({ columns, rows }) {
      emulator.resize(columns, rows);
      terminal.resize({ columns, rows });
    },
    dispose() {
      terminal.resume();
      clearTimeout(patience);
      emulator.dispose();
    },
  };
}
