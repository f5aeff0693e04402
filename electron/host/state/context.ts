import type { AgentsContext } from '#host/agents/context.ts';
import type { Database } from '#host/base/storage/database.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { Conversation, Histories } from '#host/state/sessions/histories.ts';
import { conversationIn, hasSession } from '#host/state/sessions/sessions.ts';

export interface StateContext extends AgentsContext {
  /** kanban.db. Other layers use it for transactions, and hand it to this layer's functions. */
  db: Database;
  board: Board;
  sessions: Histories;
}

/** Refuses a session that does not exist. */
export const conversationAt = (host: StateContext, at: { profile: string; session: string }): Conversation =>
  conversationIn(host.sessions.of(at.profile), at.session);

/** Nothing once the session or its agent has been deleted. */
export function findConversation(
  host: StateContext,
  at: { profile: string; session: string },
): Conversation | undefined {
  const history = host.profiles.has(at.profile) && host.sessions.of(at.profile);
  return history && hasSession(history, at.session) ? { ...history, session: at.session } : undefined;
}
