/** A sentence for a person, in each language of the app. The command line prints the English. */
export interface Phrase {
  en: string;
  zh: string;
}

/** An expected "no": bad input, or a state that does not allow the request. It names the cause and the way out. */
export class Refusal extends Error {
  readonly phrase: Phrase;

  constructor(en: string, zh: string) {
    super(en);
    this.name = 'Refusal';
    this.phrase = { en, zh };
  }
}

export const refusalOf = ({ en, zh }: Phrase): Refusal => new Refusal(en, zh);

/** Somebody's own words, a name or a path, which read the same in every language. */
export const verbatim = (text: string): Phrase => ({ en: text, zh: text });

/** One sentence after another. */
export const joined = (phrases: Phrase[]): Phrase => ({
  en: phrases.map(({ en }) => en).join(' '),
  zh: phrases.map(({ zh }) => zh).join(''),
});

export const isDiskFull = (error: unknown): boolean =>
  error instanceof Error && 'code' in error && (error.code === 'ENOSPC' || error.code === 'EDQUOT');

export function phraseOf(error: unknown): Phrase {
  if (error instanceof Refusal) return error.phrase;
  if (isDiskFull(error))
    return { en: 'The disk is full. Free some space and try again.', zh: '磁盘已满。请腾出空间后重试。' };
  return verbatim(error instanceof Error ? error.message : String(error));
}

/** How a call's outcome crosses a process boundary, where an Error would lose its class and fields. */
export type Answer<T> = { ok: true; value: T } | { ok: false; error: Phrase };

export async function answerOf<T>(work: () => T | Promise<T>): Promise<Answer<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: phraseOf(error) };
  }
}

export function unwrap<T>(answer: Answer<T>): T {
  if (answer.ok) return answer.value;
  throw refusalOf(answer.error);
}
