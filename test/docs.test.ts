import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { marked, type Token, type Tokens } from 'marked';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '..');
const pagesIn = (folder: string) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

function tokensOf(path: string): Token[] {
  const all: Token[] = [];
  void marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => void all.push(token));
  return all;
}

const linksOf = (page: string) =>
  tokensOf(join(root, page))
    .filter((token): token is Tokens.Link => token.type === 'link' || token.type === 'image')
    .map(({ href }) => href)
    .filter((href) => !URL.canParse(href));

/** As GitHub names them. */
const anchorsOf = (path: string) =>
  tokensOf(path)
    .filter((token): token is Tokens.Heading => token.type === 'heading')
    .map(({ text }) =>
      text
        .toLowerCase()
        .replaceAll(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    );

test('every link in the docs leads to a file, and to a heading that it has', () => {
  const broken = [...pagesIn('.'), ...pagesIn('docs')].flatMap((page) =>
    linksOf(page)
      .filter((href) => {
        const [file, anchor] = href.split('#');
        const path = file ? resolve(root, dirname(page), file) : join(root, page);
        return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
      })
      .map((href) => `${page}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(pagesIn('docs')));
});
