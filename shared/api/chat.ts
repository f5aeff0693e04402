import { z } from 'zod';
import { EXPECTED } from '../expectations.ts';
import type { InboxItem } from '../inbox.ts';
import type { Session } from '../session.ts';
import { placeId } from './backends.ts';
import { act, read, write } from './method.ts';
import type { Spending } from './usage.ts';

const profile = z.string();
const session = z.string();

const model = z.string().trim().min(1).max(200);

const MAX_MESSAGE_LENGTH = 1_000_000;

/** What every provider takes. */
export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;
export const MAX_IMAGES = 10;
const MAX_IMAGE_BASE64 = 5 * 2 ** 20;
export const MAX_FILE_BYTES = 20 * 2 ** 20;

/** A chat that is made a task brings this many of its last messages. */
export const CHAT_MESSAGES_IN_TASK = 10;

const base64 = (length: number): z.ZodString =>
  z
    .string()
    .max(length)
    .regex(/^[A-Za-z\d+/]*={0,2}$/);

export interface TurnEnd {
  session: Session;
  /** The agent's last words in the turn, and those of the agents that were mentioned. */
  reply: string;
  /** Whether they reached the output limit before their end. */
  cutOff: boolean;
  /** What the turn is parked on, if it is. */
  waitingOn: InboxItem | null;
}

export const chatApi = {
  /** Without a session it starts one. Mid-run the message is queued; to an open question it is the answer. */
  'chat.send': write({
    profile,
    session: session.optional(),
    text: z.string().trim().max(MAX_MESSAGE_LENGTH),
    images: z
      .array(z.strictObject({ mediaType: z.enum(IMAGE_TYPES), data: base64(MAX_IMAGE_BASE64) }))
      .max(MAX_IMAGES)
      .optional(),
    /** For a new chat: a model of the agent's provider, in place of its own. */
    model: model.optional(),
    /** For a new chat: where it works, in place of the agent's backend. */
    place: placeId.optional(),
    /** For a new chat: the project in whose folder it works. */
    project: z.string().optional(),
    /** The person is typing it, so each agent that it names with @ is called into the chat. */
    callsMentioned: z.boolean().optional(),
    /** The id of an earlier message of the person's, which is removed with all that followed it. */
    replaces: z.int().optional(),
  }).returns<Session>(),
  /** The person has begun to type, so the agent's worker gets ready. Nothing is sent or stored. */
  'chat.prepare': act({ profile }).returns<null>(),
  /** Copies a file to where the agent works, and answers with its path there. */
  'chat.attach': act({
    profile,
    session: session.optional(),
    place: placeId.optional(),
    name: z.string().regex(/^(?!\.\.?$)[^/\\\p{Cc}]{1,255}$/u, EXPECTED.fileName.en),
    data: base64(Math.ceil(MAX_FILE_BYTES / 3) * 4),
  }).returns<string>(),
  /** Has the agent answer again. Its last reply is kept aside, and `note` is sent in its place. */
  'chat.retry': write({
    profile,
    session,
    note: z.string().trim().max(MAX_MESSAGE_LENGTH).optional(),
  }).returns<null>(),
  /** Goes on with a turn that was stopped, or with a reply that broke off. */
  'chat.goOn': write({ profile, session }).returns<null>(),
  /** Makes one of a message's `replaced` replies the last reply again. */
  'chat.useReply': write({ profile, session, message: z.int(), position: z.int().min(0) }).returns<null>(),
  /** All that the chat has used: with its subagents, the agents that were mentioned, retries and edits. */
  'chat.spending': read({ profile, session }).returns<Spending>(),
  /** The agents whose latest chat ended with an error. */
  'chat.failing': read({}).returns<string[]>(),
  /** Has the model summarise all but the first message and the last. Answers when it has. */
  'chat.compact': act({ profile, session }).returns<Session>(),
  /** The models of the agent's provider. */
  'chat.models': act({ profile }).returns<string[]>(),
  /** From the next turn on. Null is the agent's own model. */
  'chat.setModel': write({ profile, session, model: model.nullable() }).returns<Session>(),
  /** Answers when the session's turn has ended. */
  'chat.wait': act({ profile, session }).returns<TurnEnd>(),
  /** The sessions of the mentioned agents that have yet to answer. */
  'chat.guests': read({ profile, session }).returns<Session[]>(),
  'chat.stop': act({ profile, session }).returns<null>(),
};
