import { quote } from '#shared/text.ts';
import type { SearchQuery } from '../backend.ts';

/** Searches with ripgrep where there is one, and otherwise with find and grep. Exit code 1 means no match. */
export function searchCommand(query: SearchQuery, ripgrep = 'rg'): string {
  const search = `if command -v ${quote(ripgrep)} >/dev/null; then ${withRipgrep(query, ripgrep)}; else ${withFind(query)}; fi`;
  if (!query.extensions) return search;
  return `${search} | LC_ALL=C grep -iE ${quote(`[.](${query.extensions.join('|')})$`)}`;
}

function withRipgrep({ path, pattern, glob }: SearchQuery, ripgrep: string): string {
  const words = [ripgrep, '--no-config', '--no-messages', '--hidden'];
  if (glob) words.push('--glob', glob.includes('/') ? `**/${glob.replace(/^\.?\//, '')}` : glob);
  words.push('--glob', '!.git');
  if (pattern === undefined) words.push('--files');
  else
    words.push('-Hn', '--no-heading', '--crlf', '--max-columns=500', '--max-columns-preview', '-e', pattern);
  return [...words, '--', path].map(quote).join(' ');
}

function withFind({ path, pattern, glob = '*' }: SearchQuery): string {
  // In find, a single star already crosses folders.
  const wanted = glob.replace(/^\.?\//, '').replaceAll('**/', '');
  const test = wanted.includes('/') ? `-path ${quote(`*/${wanted}`)}` : `-name ${quote(wanted)}`;
  const find = `find -H ${quote(path)} \\( -name .git -o -name node_modules \\) -prune -o -type f ${test}`;
  if (pattern === undefined) return `${find} -print 2>/dev/null`;
  const grep = `grep -HnsIE -e ${quote(pattern)}`;
  // In a UTF-8 locale, grep takes text in any other encoding for binary.
  const locale = /^\p{ASCII}*$/u.test(pattern) ? 'LC_ALL=C ' : '';
  // find would hide grep's complaint about a bad pattern, so the pattern is tried alone first.
  return `echo | ${grep} >/dev/null; [ $? -lt 2 ] || exit 2; ${locale}${find} -exec ${grep} {} + 2>/dev/null`;
}
