import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { common, createLowlight } from 'lowlight';
import type { ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';

/** Longer code would hold up a frame, and stays plain. */
const MAX_LENGTH = 20_000;
const CACHE_SIZE = 200;

const lowlight = createLowlight(common);
// A windowed list mounts a message again each time that it scrolls into view.
const cache = new Map<string, ReactNode>();

export function highlight(code: string, language: string): ReactNode {
  if (code.length > MAX_LENGTH || !lowlight.registered(language)) return code;
  const key = `${language} ${code}`;
  if (!cache.has(key)) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(key, toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs }));
  }
  return cache.get(key);
}
