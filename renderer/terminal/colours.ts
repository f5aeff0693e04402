import type { ISearchOptions } from '@xterm/addon-search';
import type { ITheme } from '@xterm/xterm';

export const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export const token = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(name);

/** xterm.js takes plain values, so the app's tokens are read again whenever the scheme changes. */
export function terminalTheme(): ITheme {
  const [red, green, yellow, blue] = ['danger', 'good', 'attention', 'accent'].map((name) =>
    token(`--color-${name}`),
  );
  const [magenta, cyan] = darkScheme.matches ? ['#e592d4', '#5cc8d6'] : ['#a2308c', '#0e7280'];
  return {
    background: token('--color-well'),
    foreground: token('--color-ink'),
    cursor: token('--color-ink'),
    cursorAccent: token('--color-well'),
    selectionBackground: `${blue}44`,
    red,
    green,
    yellow,
    blue,
    magenta,
    cyan,
    brightRed: red,
    brightGreen: green,
    brightYellow: yellow,
    brightBlue: blue,
    brightMagenta: magenta,
    brightCyan: cyan,
  };
}

export function matchColours(): ISearchOptions['decorations'] {
  const mark = token('--color-attention');
  return {
    matchBackground: token('--color-attention-soft'),
    activeMatchBorder: mark,
    matchOverviewRuler: mark,
    activeMatchColorOverviewRuler: mark,
  };
}
