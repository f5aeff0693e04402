import { z } from 'zod';
import type { InboxItem } from '../inbox.ts';
import type { Session } from '../session.ts';
import { act, write } from './method.ts';

const profile = z.string();
const session = z.string();

const MAX_MESSAGE_LENGTH = 1_000_000;

export interface TurnEnd {
  session: Session;
  /** The agent's last words in the turn. */
  reply: string;
  /** What the turn is parked on, if it is. */
  waitingOn: InboxItem | null;
}

export const chatApi = {
  /** Without a session it starts one. Mid-run the message is queued; to an open question it is the answer. */
  'chat.send': write({
    profile,
    session: session.optional(),
    text: z.string().trim().min(1).max(MAX_MESSAGE_LENGTH),
  }).returns<Session>(),
  /** Answers when the session's turn has ended. */
  'chat.wait': act({ profile, session }).returns<TurnEnd>(),
  'chat.stop': act({ profile, session }).returns<null>(),
};
