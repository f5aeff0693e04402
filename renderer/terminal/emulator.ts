// One xterm.js in the page, joined to one of the host's terminals.
import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';
import { SCROLLBACK_LINES } from '#shared/api/terminals.ts';
import { desktop } from '../desktop.ts';
import { attempt, host, perform } from '../host.ts';
import { darkScheme, terminalTheme, token } from './colours.ts';
import { followOutput } from './output.ts';
import { t } from './strings.ts';

const FONT_SIZE = 12;

// xterm.js measures its cells once, so the font has to be there first.
await document.fonts.load(`${FONT_SIZE}px ${token('--font-mono')}`);

export interface Emulator {
  search: SearchAddon;
  focus(): void;
  dispose(): void;
}

const openLink = (_click: MouseEvent, url: string): void => void attempt(desktop.call('link.open', { url }));

/** Returns whether the shell gets the key. Ctrl with a letter is the shell's, so the pane's own keys add Shift. */
function handleKey(terminal: Terminal, event: KeyboardEvent, find: () => void): boolean {
  if (event.ctrlKey && event.code === 'Backquote') return false;
  const own: Record<string, () => unknown> = {
    c: () => terminal.hasSelection() && desktop.call('clipboard.write', { text: terminal.getSelection() }),
    v: async () => terminal.paste(await desktop.call('clipboard.read', {})),
    f: find,
  };
  const held = desktop.isMac ? event.metaKey : event.ctrlKey && event.shiftKey;
  const act = held ? own[event.key.toLowerCase()] : undefined;
  if (!act) return true;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === 'keydown') void act();
  return false;
}

export function mountEmulator(element: HTMLElement, id: string, find: () => void): Emulator {
  Terminal.strings.promptLabel = t('input');
  const terminal = new Terminal({
    fontFamily: token('--font-mono'),
    fontSize: FONT_SIZE,
    lineHeight: 1.15,
    cursorStyle: 'bar',
    scrollback: SCROLLBACK_LINES,
    theme: terminalTheme(),
    minimumContrastRatio: 4.5,
    // For the marks on search results.
    allowProposedApi: true,
    // Such a link's text can be anything, so its address is shown before it is clicked.
    linkHandler: {
      activate: openLink,
      hover: (_move, url) => (element.title = url),
      leave: () => element.removeAttribute('title'),
    },
  });
  const fitter = new FitAddon();
  const search = new SearchAddon();
  for (const addon of [fitter, search, new WebLinksAddon(openLink)]) terminal.loadAddon(addon);
  terminal.open(element);
  terminal.attachCustomKeyEventHandler((event) => handleKey(terminal, event, find));
  terminal.onData((text) => void perform('terminal.write', { id, text }));

  function fit(): void {
    if (element.clientHeight === 0) return;
    fitter.fit();
    // Refused only when the terminal has just closed.
    host
      .call('terminal.resize', { id, size: { columns: terminal.cols, rows: terminal.rows } })
      .catch(() => {});
  }
  const observer = new ResizeObserver(fit);
  observer.observe(element);
  const recolour = (): void => void (terminal.options.theme = terminalTheme());
  darkScheme.addEventListener('change', recolour);
  const stopFollowing = followOutput(id, terminal, fit);

  return {
    search,
    focus: () => terminal.focus(),
    dispose() {
      stopFollowing();
      observer.disconnect();
      darkScheme.removeEventListener('change', recolour);
      terminal.dispose();
    },
  };
}
