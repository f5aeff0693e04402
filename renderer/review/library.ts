// How the diff library is set up: its worker, its colours and its words.
import { i18n } from '@pierre/diffs';
import { getOrCreateWorkerPoolSingleton, type WorkerPoolManager } from '@pierre/diffs/worker';
import Highlighter from '@pierre/diffs/worker/worker-portable.js?worker';
import { language } from '../i18n.ts';
import { t } from './strings.ts';
import './library.css';

const theme = { light: 'github-light-default', dark: 'github-dark-default' };

export const LINE_HEIGHT = 20;

/** What every diff in the app has in common. */
export const DIFF_OPTIONS = {
  theme,
  diffIndicators: 'classic',
  unsafeCSS: ':host { --diffs-bg: var(--color-page); }',
} as const;

const WORDS = [
  'unmodifiedLines',
  'unknownUnmodifiedLines',
  'expandAll',
  'expandLine',
  'noNewlineAtEndOfFile',
  'searchPlaceholder',
  'searching',
  'searchResultCount',
  'matchCase',
  'wholeWord',
  'regularExpression',
  'previousMatch',
  'nextMatch',
  'closeSearch',
] as const;

/** Highlighting runs in a worker, so that no file is too long for the page to stay responsive. */
export function prepareLibrary(): WorkerPoolManager {
  i18n.set({ locale: language(), messages: Object.fromEntries(WORDS.map((key) => [key, t(key)])) });
  return getOrCreateWorkerPoolSingleton({
    poolOptions: { workerFactory: () => new Highlighter(), poolSize: 2 },
    highlighterOptions: { theme },
  });
}
