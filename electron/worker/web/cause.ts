import { phraseOf } from '#shared/refusal.ts';

/** Why a request failed. `fetch` says only "fetch failed", and keeps the reason inside. */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  if (error instanceof DOMException && error.name === 'TimeoutError') return 'no answer in time';
  return error instanceof Error && error.cause ? causeOf(error.cause) : phraseOf(error).en;
}
