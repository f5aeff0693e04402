// How long one message from Troupe to an agent may be, in bytes. A token is three or four bytes, so a message with as
// many bytes as the model's window has tokens leaves most of the window for the work.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { lastWindowOf } from '#host/state/sessions/messages.ts';
import { readValue, storeValue } from '#host/state/sessions/sessions.ts';

const WHEN_UNKNOWN = 64_000;
/** Whatever the window, a message is paid for again at every step. */
const MOST = 200_000;
export const LEAST_ROOM = 2000;

export function roomIn(profiles: Profiles, conversation: Conversation): number {
  const { model } = profiles.settings(conversation.profile);
  const window = model.context_length ?? lastWindowOf(conversation, model.default) ?? WHEN_UNKNOWN;
  return Math.max(LEAST_ROOM, Math.min(window, MOST, readValue(conversation, 'room') ?? Infinity));
}

/** For a model that has refused `sent` bytes as too many. Returns false when sending fewer cannot be the cure. */
export function narrowRoom(conversation: Conversation, sent: number, window = Infinity): boolean {
  const room = Math.min(Math.floor(sent / 2), window);
  if (room < LEAST_ROOM || room >= (readValue(conversation, 'room') ?? Infinity)) return false;
  storeValue(conversation, 'room', room);
  return true;
}
