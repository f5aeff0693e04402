/** The wait before a retry: `firstMs` for retry 0, and twice as long for each one after it, up to `longestMs`. */
export const backoffMs = (retry: number, firstMs: number, longestMs: number): number =>
  Math.min(firstMs * 2 ** retry, longestMs);
