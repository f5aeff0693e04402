// Text that is only partly known before a command runs. A mark stands for each unknown part and travels with it
// through variables, pipes and files, so `x=$(curl …); eval "$x"` needs no rule of its own.

export const UNKNOWN = '\uE000';
export const DOWNLOADED = '\uE001';
/** The name that `mktemp` will choose. Nobody else has anything there. */
export const FRESH = '\uE002';

export const isKnown = (text: string): boolean => !text.includes(UNKNOWN) && !text.includes(DOWNLOADED);

export const startsUnknown = (text: string): boolean => !isKnown(text.charAt(0));

/** What comes out when unknown work is done on some text. */
export const derivedFrom = (text: string): string => (text.includes(DOWNLOADED) ? DOWNLOADED : UNKNOWN);

export const shown = (text: string): string => text.replaceAll(/[\uE000-\uE002]/g, '…');

export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
