import { causesOf } from '#network/faults.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';

/** Why a request failed. `fetch` says only "fetch failed", and keeps the reason inside. */
export function causeOf(error: unknown): Phrase {
  const root = causesOf(error).at(-1);
  if (root instanceof DOMException && root.name === 'TimeoutError')
    return { en: 'no answer in time', zh: '等待响应超时' };
  return phraseOf(root);
}
