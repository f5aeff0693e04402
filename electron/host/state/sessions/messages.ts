import type { Usage } from '#shared/model.ts';
import type {
  AssistantMessage,
  Message,
  Reply,
  RequestedCall,
  ToolCall,
  UserContent,
  UserMessage,
} from '#shared/session.ts';
import type { Conversation } from './histories.ts';
import { indexMessage, indexWords } from './words.ts';

interface MessageRow extends Pick<Message, 'id' | 'role' | 'text' | 'createdAt'> {
  rest: string;
}

interface CallRow extends Pick<ToolCall, 'subject' | 'state' | 'startedAt' | 'finishedAt'> {
  message: number;
  request: string;
  result: string | null;
}

const SELECT = 'SELECT id, role, text, rest, created_at AS createdAt FROM messages';

const callOf = ({ request, result, subject, state, startedAt, finishedAt }: CallRow): ToolCall => ({
  ...(JSON.parse(request) as RequestedCall),
  subject,
  state,
  startedAt,
  finishedAt,
  result: JSON.parse(result ?? 'null') as ToolCall['result'],
});

function fromRows({ db }: Conversation, rows: MessageRow[]): Message[] {
  const calls = Map.groupBy(
    db.all<CallRow>(
      `SELECT message, request, subject, state, result, started_at AS startedAt, finished_at AS finishedAt
       FROM calls WHERE message IN (SELECT value FROM json_each(?)) ORDER BY message, position`,
      JSON.stringify(rows.map(({ id }) => id)),
    ),
    ({ message }) => message,
  );
  return rows.map(({ id, role, text, rest, createdAt }) => {
    const message = Object.assign(JSON.parse(rest) as object, { id, role, text, createdAt }) as Message;
    if (message.role === 'assistant') message.calls = calls.get(id)?.map(callOf) ?? [];
    return message;
  });
}

/** A negative `limit` is none. */
export function readMessagesFrom(conversation: Conversation, from: number, limit: number): Message[] {
  const { db, session } = conversation;
  const sql = `${SELECT} WHERE session = ? AND id >= ? ORDER BY id LIMIT ?`;
  return fromRows(conversation, db.all(sql, session, from, limit));
}

export const readMessages = (conversation: Conversation): Message[] => readMessagesFrom(conversation, 0, -1);

export function removeFrom(conversation: Conversation, from: number): void {
  const { db, profile, session } = conversation;
  db.run('DELETE FROM messages WHERE session = ? AND id >= ?', session, from);
  conversation.announce({ type: 'messages.removed', profile, session, from });
}

export function lastMessage(conversation: Conversation): Message | undefined {
  const { db, session } = conversation;
  return fromRows(conversation, db.all(`${SELECT} WHERE session = ? ORDER BY id DESC LIMIT 1`, session))[0];
}

export const lastReplyId = ({ db, session }: Conversation): number | undefined =>
  db.column<number>(
    "SELECT id FROM messages WHERE session = ? AND role = 'assistant' ORDER BY id DESC LIMIT 1",
    session,
  )[0];

/** The window of the model that gave the agent's latest reply, in any session, if that is this model and it is known. */
export const lastWindowOf = ({ db }: Conversation, model: string | undefined): number | undefined =>
  db.column<number | null>(
    `SELECT iif(rest ->> 'model' = ?, rest ->> '$.usage.contextWindow', NULL) FROM messages
     WHERE role = 'assistant' ORDER BY id DESC LIMIT 1`,
    model ?? null,
  )[0] ?? undefined;

/** For a message that no model has answered. */
export function rewriteMessage(conversation: Conversation, id: number, text: string): void {
  conversation.db.run('UPDATE messages SET text = ? WHERE id = ?', text, id);
  announceAgain(conversation, id);
}

/** For a message that no model has answered. No client shows it, so none is told. */
export function storeSituation({ db }: Conversation, id: number, situation: string): void {
  db.run("UPDATE messages SET rest = json_set(rest, '$.situation', ?) WHERE id = ?", situation, id);
}

/** Among the messages before the last that no summary has replaced. */
export const lastSituationWith = ({ db, session }: Conversation, words: string): string | undefined =>
  db.column<string>(
    `WITH own AS (SELECT id, rest FROM messages WHERE session = ? AND role = 'user')
     SELECT rest ->> 'situation' FROM own WHERE instr(rest ->> 'situation', ?) AND id < (SELECT max(id) FROM own)
       AND id > (SELECT coalesce(max(rest ->> '$.compaction.through'), 0) FROM own) ORDER BY id DESC LIMIT 1`,
    session,
    words,
  )[0];

export function storeReplaced(conversation: Conversation, id: number, replies: Reply[]): void {
  conversation.db.run(
    "UPDATE messages SET rest = json_set(rest, '$.replaced', json(?)) WHERE id = ?",
    JSON.stringify(replies),
    id,
  );
  announceAgain(conversation, id);
}

export const lastSpokenToAt = ({ db, session }: Conversation): number =>
  db.column<number>(
    "SELECT created_at FROM messages WHERE session = ? AND role = 'user' ORDER BY id DESC LIMIT 1",
    session,
  )[0] ?? 0;

/** Tells of a message whose calls or usage have changed after others followed it. */
export function announceAgain(conversation: Conversation, id: number): void {
  for (const message of readMessagesFrom(conversation, id, 1)) announce(conversation, message);
}

/** For a runtime that reports its usage apart from its replies. */
export function storeUsage(conversation: Conversation, id: number, usage: Usage): void {
  conversation.db.run(
    "UPDATE messages SET rest = json_set(rest, '$.usage', json(?)) WHERE id = ?",
    JSON.stringify(usage),
    id,
  );
  announceAgain(conversation, id);
}

/** The agent's latest words since it was last spoken to. */
export function lastWords({ db, session }: Conversation): string {
  const row = db.get<MessageRow>(
    `${SELECT} WHERE session = ? AND (role = 'user' OR text != '') ORDER BY id DESC LIMIT 1`,
    session,
  );
  return row?.role === 'assistant' ? row.text : '';
}

export const announceLast = (conversation: Conversation): Message =>
  announce(conversation, lastMessage(conversation) as Message);

/** Tells the clients and the search index of a message that is new or has changed. */
function announce(conversation: Conversation, message: Message): Message {
  const { profile, session } = conversation;
  indexMessage(conversation.db, message);
  conversation.announce({ type: 'message.stored', profile, session, message });
  return message;
}

function insert(
  { db, session }: Conversation,
  role: Message['role'],
  { text, ...rest }: { text: string },
): number {
  return db.run(
    'INSERT INTO messages (session, role, text, rest, created_at) VALUES (?, ?, ?, ?, ?)',
    session,
    role,
    text,
    JSON.stringify(rest),
    Date.now(),
  ).id;
}

export function appendUser(
  conversation: Conversation,
  content: UserContent & Pick<UserMessage, 'compaction'>,
): Message {
  insert(conversation, 'user', conversation.mask(content));
  return announceLast(conversation);
}

export function appendReply(
  conversation: Conversation,
  { calls, ...reply }: Reply,
  subjectOf: (call: RequestedCall) => string,
): AssistantMessage {
  const { db } = conversation;
  return db.transaction(() => {
    const message = insert(conversation, 'assistant', reply);
    for (const [position, call] of calls.entries()) {
      db.run(
        'INSERT INTO calls (message, position, request, subject) VALUES (?, ?, ?, ?)',
        message,
        position,
        JSON.stringify(call),
        subjectOf(call),
      );
    }
    return announceLast(conversation) as AssistantMessage;
  });
}

/** A message that was written elsewhere. It calls no tool. */
export type Earlier = ({ role: 'user' } & UserContent) | ({ role: 'assistant' } & Omit<Reply, 'calls'>);

/** For a session that no client has open yet, so none is told. The messages have been masked. */
export function appendEarlier(conversation: Conversation, messages: Earlier[]): void {
  for (const { role, ...content } of messages)
    indexWords(conversation.db, insert(conversation, role, content), content.text);
}

/** The ids of the person's last message, or failing that of the first message, and of the last message of all. */
export const turnStartOf = ({ db, session }: Conversation): { first: number; last: number } =>
  db.get(
    `SELECT coalesce(max(iif(role = 'user' AND rest ->> 'origin' = 'person', id, NULL)), min(id), 0) AS first,
       coalesce(max(id), 0) AS last FROM messages WHERE session = ?`,
    session,
  ) as { first: number; last: number };
