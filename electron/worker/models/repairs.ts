// Parts of a history that a model may refuse. Left in, they would fail every later request of the conversation.
import type { Image, Message } from '#shared/session.ts';
import type { Complaint } from './complaint.ts';

/** The id of the last message to leave each part out of. Later ones get their own chance. */
export interface Repairs {
  images: number;
  signatures: number;
}

export const noRepairs = (): Repairs => ({ images: -1, signatures: -1 });

const WORDINGS: [keyof Repairs, RegExp][] = [
  ['images', /image|\bvision|multi-?modal/i],
  ['signatures', /signature|thinking`? blocks?|encrypted.content|required following item/i],
];

function withoutImages<T extends { text: string; images?: Image[] }>(content: T): T {
  if (!content.images?.length) return content;
  const note = '[An image is left out here, because this model did not accept it.]';
  return { ...content, text: `${content.text}\n${note}`, images: undefined };
}

export function withoutSignatures(message: Message): Message {
  if (message.role === 'user') return message;
  return {
    ...message,
    replay: undefined,
    calls: message.calls.map((call) => ({ ...call, replay: undefined })),
  };
}

export function repaired(messages: Message[], repairs: Repairs): Message[] {
  return messages.map((stored) => {
    const message = stored.id <= repairs.signatures ? withoutSignatures(stored) : stored;
    if (message.id > repairs.images) return message;
    if (message.role === 'user') return withoutImages(message);
    const calls = message.calls.map((call) => ({
      ...call,
      result: call.result && withoutImages(call.result),
    }));
    return { ...message, calls };
  });
}

/** The repair that a complaint calls for, if it would change what was sent. */
export function repairFor({ text }: Complaint, sent: Message[]): Partial<Repairs> | null {
  const last = Math.max(...sent.map(({ id }) => id));
  for (const [part, wording] of WORDINGS) {
    if (!wording.test(text)) continue;
    const repair = { [part]: last };
    if (JSON.stringify(repaired(sent, { ...noRepairs(), ...repair })) !== JSON.stringify(sent)) return repair;
  }
  return null;
}
