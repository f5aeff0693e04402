import type { WireMessage } from './wires/wire.ts';

/** What a real API would object to: each call needs its result straight after its turn, and each result its call. */
export function pairingFault(messages: WireMessage[]): string | null {
  const open = new Set<string | undefined>();
  for (const { role, calls, answers } of messages) {
    if (role === 'tool') {
      if (!open.delete(answers)) return `The tool result '${answers}' answers no call in the turn before it.`;
    } else if (open.size > 0) {
      break;
    }
    for (const { id } of calls ?? []) open.add(id);
  }
  return open.size > 0 ? `These tool calls have no result: ${[...open].join(', ')}.` : null;
}
