import type { SearchHit } from '#shared/api/sessions.ts';
import type { Session } from '#shared/session.ts';
import { squeezed } from '#shared/text.ts';
import type { History } from './histories.ts';
import { readMessagesFrom } from './messages.ts';
import { readSession, titlesLike } from './sessions.ts';
import { likeOf, matchOf, patternOf, termsOf, wholeText } from './words.ts';

/** Words that were said more often than this tell little apart, so the newest matches are ranked first. */
const NEWEST_MATCHES = 2000;
const BEFORE_MATCH = 30;
const SNIPPET_LENGTH = 200;

export interface Search {
  query: string;
  limit: number;
  source?: Session['source'];
  /** Whether one of the words is enough. */
  anyWord?: boolean;
  /** Leaves out what follows this message in this session. */
  except?: { session: string; after: number };
}

interface Best {
  session: string;
  id: number;
  /** Whether a message of the session has the words outside its tool calls. */
  said: number;
}

// What was said counts for more than what a tool printed. With min(), SQLite takes the other columns from that row.
const BEST_OF_EACH_SESSION = `
  WITH found AS MATERIALIZED (
    SELECT rowid AS id, bm25(message_words, 8, 1) AS score, bm25(message_words, 1, 0) < 0 AS said
    FROM message_words WHERE message_words MATCH @match
    ORDER BY rowid DESC LIMIT @among),
  best AS (
    SELECT session, id, min(score) AS score, sum(said) AS said FROM found JOIN messages USING (id)
    WHERE session != @session OR id <= @after GROUP BY session)
  SELECT session, best.id, said FROM best JOIN sessions ON sessions.id = session
  WHERE parent IS NULL AND source = coalesce(@source, source) ORDER BY score, best.id DESC`;

/** Each matching session's best message, best first. */
function bestMessages({ db }: History, terms: string[][], search: Search): Map<string, number> {
  const { limit, source = null, anyWord, except = { session: '', after: 0 } } = search;
  const values = { match: matchOf(terms, anyWord ? 'OR' : 'AND'), source, ...except };
  const rank = (among: number): Best[] => db.all(BEST_OF_EACH_SESSION, { ...values, among });
  // When one word is enough, the newest matches are of the commonest word, and the rare one is what counts.
  const newest = anyWord ? [] : rank(NEWEST_MATCHES);
  const isEnough = newest.filter(({ said }) => said).length >= limit;
  return new Map((isEnough ? newest : rank(-1)).map(({ session, id }) => [session, id]));
}

function snippetOf(text: string, pattern: RegExp): string {
  const start = Math.max(0, text.search(pattern) - BEFORE_MATCH);
  const end = start + SNIPPET_LENGTH;
  const part = squeezed(text.slice(start, end).toWellFormed());
  return `${start > 0 ? '…' : ''}${part}${end < text.length ? '…' : ''}`;
}

/** Sessions whose title has the words, then those with a message that has them, best first. */
export function searchHistory(history: History, search: Search): SearchHit[] {
  const { query, limit, source, except } = search;
  const terms = termsOf(query);
  if (!terms[0]) return [];
  const best = bestMessages(history, terms, search);

  const patterns = terms.map((term) => patternOf([term]));
  const titled = titlesLike(history, likeOf(terms[0]), source)
    .filter(({ id, title }) => id !== except?.session && patterns.every((pattern) => pattern.test(title)))
    .map(({ id }) => id);

  const found = [...new Set([...titled, ...best.keys()])].slice(0, limit);
  const textOf = (session: string): string => {
    const id = best.get(session);
    return (id ? readMessagesFrom({ ...history, session }, id, 1) : []).map(wholeText).join();
  };
  // A secret may have been added since this was stored, and a snippet could cut it in two.
  const texts = history.mask(found.map(textOf));
  const pattern = patternOf(terms);
  return found.map((session, index) => ({
    ...readSession({ ...history, session }),
    message: best.get(session) ?? null,
    snippet: snippetOf(texts[index] ?? '', pattern),
  }));
}
