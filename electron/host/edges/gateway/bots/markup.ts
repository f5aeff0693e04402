// Markdown in the markup of Telegram or Slack. Whatever is not known to be formatting is escaped, and stays text.
import { lexer, type MarkedToken, type Token, type Tokens } from 'marked';

type Wrap = (inner: string) => string;

/** Each is given text that has been escaped. */
export interface Markup extends Record<'strong' | 'em' | 'del' | 'code' | 'block' | 'quote', Wrap> {
  link(url: string, label: string): string;
}

/** Both platforms give meaning to just these three. */
const escape = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function link(markup: Markup, href: string, label: string): string {
  const url = URL.parse(href);
  if (!url || !['http:', 'https:', 'mailto:'].includes(url.protocol)) return `${label} (${escape(href)})`;
  return markup.link(escape(url.href.replaceAll(/["|]/g, encodeURIComponent)), label || escape(href));
}

function list(markup: Markup, { items, ordered, start }: Tokens.List): string {
  const lines = items.map(({ tokens }, index) => {
    const bullet = ordered ? `${Number(start) + index}.` : '•';
    const [first, ...more] = tokens.map((token) => write(markup, token).trim()).filter(Boolean);
    return [
      `${bullet} ${first ?? ''}`,
      ...more.map((text) => text.replaceAll(/^(?=•|\d+\. )/gm, '    ')),
    ].join('\n');
  });
  return lines.join('\n');
}

function write(markup: Markup, given: Token): string {
  const token = given as MarkedToken;
  const inner = (): string =>
    'tokens' in token && token.tokens ? token.tokens.map((each) => write(markup, each)).join('') : '';
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      return markup[token.type](inner());
    case 'codespan':
      return markup.code(escape(token.text));
    case 'link':
      return link(markup, token.href, inner());
    case 'image':
      return link(markup, token.href, escape(token.text));
    case 'text':
      return inner() || escape(token.text);
    case 'escape':
      return escape(token.text);
    case 'space':
      return '';
    case 'paragraph':
      return `${inner()}\n\n`;
    case 'heading':
      return `${markup.strong(inner())}\n\n`;
    case 'code':
      return `${markup.block(escape(token.text))}\n\n`;
    case 'table':
      return `${markup.block(escape(token.raw.trim()))}\n\n`;
    case 'blockquote':
      return `${markup.quote(inner().trim())}\n\n`;
    case 'list':
      return `${list(markup, token)}\n\n`;
    case 'br':
      return '\n';
    case 'hr':
    case 'def':
      return `${escape(token.raw.trim())}\n\n`;
    case 'html':
      return token.block ? `${escape(token.raw.trim())}\n\n` : escape(token.raw);
    default:
      return escape(token.raw);
  }
}

export const renderer =
  (markup: Markup) =>
  (markdown: string): string =>
    lexer(markdown)
      .map((token) => write(markup, token))
      .join('')
      .trim();
