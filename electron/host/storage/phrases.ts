import type { Phrase } from '#shared/refusal.ts';

/** A sentence that is stored as two columns, so that SQL and scripts can read the English one as plain text. */
export const storedPhrase = (en: string | null, zh: string | null): Phrase | null =>
  en === null || zh === null ? null : { en, zh };
