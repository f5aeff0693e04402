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

export function phraseOf(error: unknown): Phrase {
  if (error instanceof Refusal) return error.phrase;
  const text = error instanceof Error ? error.message : String(error);
  return { en: text, zh: text };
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
  throw new Refusal(answer.error.en, answer.error.zh);
}
