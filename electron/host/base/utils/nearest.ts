import { closest, distance } from 'fastest-levenshtein';

/** The candidate that `name` is most likely a misspelling of, if any is close enough to suggest. */
export function nearest(name: string, candidates: string[]): string | undefined {
  const typed = name.toLowerCase();
  if (candidates.length === 0 || typed.length === 0 || typed.length > 200) return undefined;
  const best = closest(typed, candidates);
  if (distance(typed, best) <= Math.max(2, Math.floor(best.length / 3))) return best;
  return typed.length < 3 ? undefined : candidates.find((candidate) => candidate.startsWith(typed));
}
