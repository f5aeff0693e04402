import { type Phrase, phraseOf } from '#shared/refusal.ts';

/** Why a request failed. `fetch` says only "fetch failed", and keeps the reason inside. */
export function causeOf(error: unknown): Phrase {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  if (error instanceof DOMException && error.name === 'TimeoutError')
    return { en: 'no answer in time', zh: '等待响应超时' };
  return error instanceof Error && error.cause ? causeOf(error.cause) : phraseOf(error);
}
