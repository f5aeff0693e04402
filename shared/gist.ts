import { Lexer, type Token } from 'marked';
import { clipped, squeezed } from './text.ts';

/** More than any card or notification shows. */
const LENGTH = 400;
const BLOCKS = ['heading', 'paragraph', 'list_item', 'code'];

function wordsIn(token: Token): string {
  const inner: Token[] | undefined =
    'items' in token ? token.items : 'tokens' in token ? token.tokens : undefined;
  const words = inner?.map(wordsIn).join('') ?? ('text' in token ? String(token.text) : ' ');
  return BLOCKS.includes(token.type) ? ` ${words} ` : words;
}

/** The start of an agent's Markdown as one line of plain text, for where there is no room to render it. */
export const gistOf = (markdown: string): string =>
  // Without GFM, a tilde stays the "about" that it usually is.
  squeezed(Lexer.lex(clipped(markdown, LENGTH), { gfm: false }).map(wordsIn).join(''));
