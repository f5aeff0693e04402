// How the diff library is set up: its worker, its colours and its words.
import { type FileDiffMetadata, i18n, processFile } from '@pierre/diffs';
import { getOrCreateWorkerPoolSingleton, type WorkerPoolManager } from '@pierre/diffs/worker';
import Highlighter from '@pierre/diffs/worker/worker-portable.js?worker';
import { language } from '../i18n.ts';
import { t } from './strings.ts';
import './library.css';

const theme = { light: 'github-light-high-contrast', dark: 'github-dark-default' };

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

const BUTTONS = {
  '[data-utility-button]': 'keyComment',
  '[data-expand-button]:not([data-expand-all-button])': 'expand',
} as const;
const watched = new WeakSet<ShadowRoot>();

/** The library's icon buttons have no names, and its + is put in only under the pointer. */
export function nameButtons({ shadowRoot }: HTMLElement): void {
  if (!shadowRoot || watched.has(shadowRoot)) return;
  function name(): void {
    for (const [selector, key] of Object.entries(BUTTONS))
      for (const button of shadowRoot?.querySelectorAll<HTMLElement>(`${selector}:not([title])`) ?? [])
        button.title = t(key);
  }
  watched.add(shadowRoot);
  name();
  new MutationObserver(name).observe(shadowRoot, { childList: true, subtree: true });
}

/** Highlighting runs in a worker, so that no file is too long for the page to stay responsive. */
export function prepareLibrary(): WorkerPoolManager {
  i18n.set({ locale: language(), messages: Object.fromEntries(WORDS.map((key) => [key, t(key)])) });
  return getOrCreateWorkerPoolSingleton({
    poolOptions: { workerFactory: () => new Highlighter(), poolSize: 2 },
    highlighterOptions: { theme },
  });
}
