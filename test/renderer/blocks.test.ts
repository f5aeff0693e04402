import { readFileSync } from 'node:fs';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { partsOf } from '../../renderer/transcript/blocks.ts';

const htmlOf = (text: string) =>
  renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, text));

const LONG = `${'Some words. '.repeat(300)}\n\n`;
const AWKWARD = [
  '```\n[a]: b\n\n# In code\n```',
  '1. One\n\n2. Two\n\n    More',
  '> A\n\n> B',
  'Title\n===',
  '<!-- a\n\nb -->',
];

test.for([
  ['a page of the manual', readFileSync(new URL('../../docs/architecture.md', import.meta.url), 'utf8')],
  ['blocks with empty lines in them', AWKWARD.map((block) => `${LONG}${block}\n\n`).join('')],
  ['lines that end as on Windows', LONG.repeat(3).replaceAll('\n', '\r\n')],
])('%s looks the same in parts', ([, text = '']) => {
  const parts = partsOf(text);
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.map(htmlOf).join('\n')).toBe(htmlOf(text));
});

test.for(['[it]: https://example.com', '[^it]: A note', '> [it]: https://example.com'])(
  'a document with %s stays whole',
  (definition) => {
    const text = `See [it][^it].\n\n${LONG}${LONG}${definition}\n`;
    expect(partsOf(text)).toEqual([text]);
  },
);
