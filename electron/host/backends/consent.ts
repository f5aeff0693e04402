import { ask } from '../inbox/ask.ts';
import type { NewItem } from '../inbox/items.ts';
import type { CallContext } from '../tools/host-tool.ts';

export const CONSENT: Pick<NewItem, 'kind' | 'choices'> = { kind: 'question', choices: ['Yes', 'No'] };

/** Anything but a plain yes is a no. */
export const isYes = (answer: string | null): boolean =>
  /^(y|yes|是|好|同意)[.!。]?$/i.test(answer?.trim() ?? '');

export function seekConsent(context: CallContext, message: string): boolean | 'awaiting' {
  const asked = ask(context, { ...CONSENT, message });
  return asked === 'awaiting' ? asked : isYes(asked.answer);
}
