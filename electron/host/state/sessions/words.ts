// How text is cut up for FTS5. Its tokenizer takes a run of Chinese for one word, so each such character is made a
// word of its own, and a word of the query becomes a phrase of them.
import type { Database } from '#host/base/storage/database.ts';
import type { Message } from '#shared/session.ts';
import { toolDeclarations } from '#shared/tools/index.ts';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]/gu;
const BETWEEN_WORDS = /[^\p{L}\p{N}\p{M}]+/u;

const spaced = (text: string): string => text.normalize('NFKC').replaceAll(UNSPACED, ' $& ');

/** What the agent's tools were asked and answered.  */
const toolText = (message: Message): string =>
  (message.role === 'assistant' ? message.calls : [])
    .filter(({ name }) => !toolDeclarations.get(name)?.unindexed)
    .map(({ subject, result }) => `${subject}\n${result?.text ?? ''}`)
    .join('\n');

export const wholeText = (message: Message): string => `${message.text}\n${toolText(message)}`.trim();

export function indexWords(db: Database, message: number, said: string, did = ''): void {
  const sql = 'INSERT OR REPLACE INTO message_words (rowid, said, did) VALUES (?, ?, ?)';
  db.run(sql, message, spaced(said), spaced(did));
}

/** A message is indexed once it can no longer change. */
export function indexMessage(db: Database, message: Message): void {
  if (message.role === 'assistant' && message.calls.some(({ state }) => state !== 'finished')) return;
  indexWords(db, message.id, message.text, toolText(message));
}

/** The words and "quoted phrases" of a query, each as its tokens. Nothing else in it has a meaning. */
export const termsOf = (query: string): string[][] =>
  (query.match(/"[^"]+"|“[^”]+”|[^\s，、。；]+/gu) ?? [])
    .map((term) => spaced(term).split(BETWEEN_WORDS).filter(Boolean))
    .filter((tokens) => tokens.length > 0);

/** In FTS5's syntax. A term also finds the words that begin with it. */
export const matchOf = (terms: string[][], joiner: 'AND' | 'OR'): string =>
  terms.map((tokens) => `"${tokens.join(' ')}"*`).join(` ${joiner} `);

/** A LIKE pattern that any text with the term fits. LIKE knows the two cases of ASCII letters only. */
export const likeOf = (tokens: string[]): string =>
  `%${tokens.join('%').replaceAll(/(?!\p{ASCII})\p{Cased}/gu, '_')}%`;

/** Finds the same terms in plain text. Tokens hold nothing that a pattern would need escaped. */
export const patternOf = (terms: string[][]): RegExp =>
  new RegExp(terms.map((tokens) => tokens.join(String.raw`[^\p{L}\p{N}]*`)).join('|'), 'iu');
