// How the diff library is set up: its worker, its colours and its words.
import { type FileDiffMetadata, i18n, processFile } from '@pierre/diffs';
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

/** Pairing removed with added lines by their likeness takes too long in a longer patch. */
const MOST_MATCHED = 100_000;

/** The name is given apart, since a header would need it quoted. Highlighted lines are kept under `cacheKey`. */
export function parsePatch(name: string, patch: string, cacheKey: string): FileDiffMetadata {
  const hunks = /^@@ .*/ms.exec(patch)?.[0] ?? '';
  const options = { cacheKey, isGitDiff: false, disableLineMatching: patch.length > MOST_MATCHED };
  return { ...(processFile(`--- file\n+++ file\n${hunks}`, options) as FileDiffMetadata), name };
}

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
