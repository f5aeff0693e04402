// Messages that arrive mid-run wait here, so that they follow the results of the calls in progress.
import type { Message, QueuedMessage, UserContent } from '#shared/session.ts';
import type { Conversation, History } from './histories.ts';
import { appendUser } from './messages.ts';

export const readQueue = ({ db, session }: Conversation): QueuedMessage[] =>
  db
    .all<{ id: number; content: string; createdAt: number }>(
      'SELECT id, content, created_at AS createdAt FROM queued_messages WHERE session = ? ORDER BY id',
      session,
    )
    .map(({ content, ...row }) => ({ ...(JSON.parse(content) as UserContent), ...row }));

function announceQueue(conversation: Conversation): void {
  const { profile, session } = conversation;
  conversation.announce({ type: 'queue.changed', profile, session, queued: readQueue(conversation) });
}

export function enqueue(conversation: Conversation, content: UserContent): void {
  conversation.db.run(
    'INSERT INTO queued_messages (session, content, created_at) VALUES (?, ?, ?)',
    conversation.session,
    JSON.stringify(conversation.mask(content)),
    Date.now(),
  );
  announceQueue(conversation);
}

/** Moves the queue to the end of the history. */
export function flushQueue(conversation: Conversation): Message[] {
  const { db, session } = conversation;
  const queued = readQueue(conversation);
  if (queued.length === 0) return [];
  return db.transaction(() => {
    db.run('DELETE FROM queued_messages WHERE session = ?', session);
    announceQueue(conversation);
    return queued.map(({ id: _id, createdAt: _at, ...content }) => appendUser(conversation, content));
  });
}

/** The sessions that have been told the thing that `key` names. */
export const deliveredTo = ({ db }: History, key: string): string[] =>
  db.column('SELECT session FROM deliveries WHERE key = ?', key);

export const wasDelivered = ({ db, session }: Conversation, key: string): boolean =>
  db.get('SELECT 1 FROM deliveries WHERE key = ? AND session = ?', key, session) !== undefined;

/** Belongs in one transaction with the message that does the telling. */
export function markDelivered({ db, session }: Conversation, key: string): void {
  db.run('INSERT INTO deliveries VALUES (?, ?)', key, session);
}

export function forgetDelivery({ db, session }: Conversation, key: string): void {
  db.run('DELETE FROM deliveries WHERE key = ? AND session = ?', key, session);
}

/** For a session that is to be told everything again. */
export function forgetAllTold(conversation: Conversation): void {
  for (const table of ['deliveries', 'queued_messages'])
    conversation.db.run(`DELETE FROM ${table} WHERE session = ?`, conversation.session);
  announceQueue(conversation);
}
