import type { AgentsContext } from '#host/agents/context.ts';
import type { Database } from '#host/base/storage/database.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { Conversation, Histories } from '#host/state/sessions/histories.ts';
import { conversationIn } from '#host/state/sessions/sessions.ts';

export interface StateContext extends AgentsContext {
  /** kanban.db. Other layers use it for transactions, and hand it to this layer's functions. */
  db: Database;
  board: Board;
  sessions: Histories;
}

/** Refuses a session that does not exist. */
export const conversationAt = (host: StateContext, at: { profile: string; session: string }): Conversation =>
  conversationIn(host.sessions.of(at.profile), at.session);
