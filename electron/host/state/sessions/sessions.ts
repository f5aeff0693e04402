import { newId } from '#host/base/utils/ids.ts';
import type { AgentSession } from '#shared/acp.ts';
import type { SnapshotPart } from '#shared/api/memory.ts';
import type { BackgroundProcess } from '#shared/api/processes.ts';
import type { ShellState } from '#shared/backend.ts';
import type { Prefix } from '#shared/channel.ts';
import type { Usage } from '#shared/model.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import type { CallerMessage, Session } from '#shared/session.ts';
import type { Todo } from '#shared/tools/todo.ts';
import type { Conversation, History } from './histories.ts';

type Row = Omit<Session, 'profile' | 'error' | 'unsandboxed'> & { error: string | null; unsandboxed: 0 | 1 };

const SELECT = `SELECT id, title, source, task, state, error, model, created_at AS createdAt,
  updated_at AS updatedAt,
  (SELECT value ->> '$' FROM session_values WHERE session = sessions.id AND name = 'project') AS project,
  EXISTS (SELECT 1 FROM session_values WHERE session = sessions.id AND name = 'unsandboxed') AS unsandboxed FROM sessions`;

const fromRow = (profile: string, row: Row): Session => ({
  ...row,
  profile,
  error: row.error === null ? null : (JSON.parse(row.error) as Phrase),
  unsandboxed: row.unsandboxed === 1,
});

export const hasSession = ({ db }: History, id: string): boolean =>
  db.get('SELECT 1 FROM sessions WHERE id = ?', id) !== undefined;

export function readSession({ db, profile, session }: Conversation): Session {
  const row = db.get<Row>(`${SELECT} WHERE id = ?`, session);
  if (row) return fromRow(profile, row);
  throw new Refusal(
    `${profile} has no session "${session}". See them with: troupe -p ${profile} sessions list`,
    `${profile} 没有对话“${session}”，它可能已被删除。`,
  );
}

export function conversationIn(history: History, session: string): Conversation {
  const conversation = { ...history, session };
  readSession(conversation);
  return conversation;
}

const LISTED = 'WHERE parent IS NULL AND source = coalesce(?, source)';
const NEWEST_FIRST = 'ORDER BY updated_at DESC, rowid DESC';

export const listSessions = ({ db, profile }: History, source?: Session['source']): Session[] =>
  db.all<Row>(`${SELECT} ${LISTED} ${NEWEST_FIRST}`, source).map((row) => fromRow(profile, row));

export const titlesLike = (
  { db }: History,
  pattern: string,
  source?: Session['source'],
): Pick<Session, 'id' | 'title'>[] =>
  db.all(`SELECT id, title FROM sessions ${LISTED} AND title LIKE ? ${NEWEST_FIRST}`, source, pattern);

/** The chats in which a turn has begun and not ended, and the tasks' sessions that owe an answer. */
export const unfinishedChats = ({ db }: History): string[] =>
  db.column(`SELECT id FROM sessions WHERE state != 'idle'
    AND (source = 'chat' OR id IN (SELECT session FROM session_values WHERE name = 'asked' AND value = 'true'))`);

export const hasLatestChatFailed = ({ db }: History, except: string[]): boolean =>
  db.column(
    `SELECT error IS NOT NULL FROM sessions ${LISTED} AND id NOT IN (SELECT value FROM json_each(?))
     ${NEWEST_FIRST} LIMIT 1`,
    'chat',
    JSON.stringify(except),
  )[0] === 1;

type NewSession = Pick<Session, 'title' | 'source' | 'task'>;

export function insertSession(
  { db }: History,
  session: NewSession & Pick<Session, 'id' | 'createdAt'>,
): void {
  db.run(
    `INSERT INTO sessions (id, title, source, task, created_at, updated_at)
     VALUES (@id, @title, @source, @task, @createdAt, @createdAt)`,
    session,
  );
}

export function createSession(history: History, { title, source, task }: NewSession): Conversation {
  const id = newId('s', (candidate) => hasSession(history, candidate));
  insertSession(history, { id, title: history.mask(title), source, task, createdAt: Date.now() });
  const conversation = { ...history, session: id };
  history.announce({ type: 'session.changed', session: readSession(conversation) });
  return conversation;
}

export function updateSession(
  conversation: Conversation,
  changes: Partial<Pick<Session, 'title' | 'state' | 'error' | 'model'>>,
): Session {
  const session = { ...readSession(conversation), ...conversation.mask(changes), updatedAt: Date.now() };
  conversation.db.run(
    `UPDATE sessions SET title = @title, state = @state, error = @error, model = @model, updated_at = @updatedAt
     WHERE id = @id`,
    { ...session, error: session.error && JSON.stringify(session.error) },
  );
  conversation.announce({ type: 'session.changed', session });
  return session;
}

export function deleteSession(conversation: Conversation): void {
  const { db, profile, session } = conversation;
  db.run('DELETE FROM sessions WHERE id = ?', session);
  conversation.announce({ type: 'session.deleted', profile, session });
}

/** Where a chat's shell has been switched to. The agent's choice wins, and is cleared when the person chooses again. */
export interface BackendSwitches {
  person?: string;
  agent?: string;
}

interface SessionValues {
  /** The undone files that a chat's agent has been told of. */
  undone: [undo: number, path: string][];
  prefix: Prefix;
  shell: ShellState | null;
  /** Tells one backend's machine from another's. */
  machine: string;
  moves: BackendSwitches;
  /** The project in whose folder a chat works. */
  project: string | null;
  /** As last reported. Any that a new worker finds here ended with the old one. */
  processes: BackgroundProcess[];
  todos: Todo[];
  /** What was used by requests that brought no reply, and by messages that have been taken back. */
  spentBesides: Usage[];
  /** The person's question about the session's finished task awaits its answer. */
  asked: boolean;
  /** A program speaks in it, over the HTTP API. */
  overHttp: true;
  /** One of its runs wanted the sandbox, which could not start. */
  unsandboxed: true;
  /** The chat as a client of the Responses API knows it, and how much of that each of its answers ends. */
  answers: { said: CallerMessage[]; ends: Record<string, number> };
  /** A digest of each part of the system prompt, as the session knows it. */
  seen: Partial<Record<SnapshotPart, string>>;
  /** The last message that the external memory has been told of. */
  recordedThrough: number;
  /** The most bytes that Troupe may tell it at once, since its model refused more. */
  room: number;
  /** The session of another vendor's agent, and the last message that it knows of. */
  agent: AgentSession & { runtime: string; through: number };
  /** What the person has approved for such an agent to do once, each with the key of the call that asked. */
  allowedOnce: { action: string; key: string }[];
}

export function readValue<Name extends keyof SessionValues>(
  { db, session }: Conversation,
  name: Name,
): SessionValues[Name] | null {
  const [json] = db.column<string>(
    'SELECT value FROM session_values WHERE session = ? AND name = ?',
    session,
    name,
  );
  return json === undefined ? null : (JSON.parse(json) as SessionValues[Name]);
}

export function storeValue<Name extends keyof SessionValues>(
  { db, session }: Conversation,
  name: Name,
  value: SessionValues[Name],
): void {
  db.run('REPLACE INTO session_values VALUES (?, ?, ?)', session, name, JSON.stringify(value));
}

/** For a project that is renamed, or with null removed. */
export function followProject(history: History, from: string, to: string | null): void {
  const sessions = history.db.column<string>(
    "UPDATE session_values SET value = ? WHERE name = 'project' AND value = ? RETURNING session",
    JSON.stringify(to),
    JSON.stringify(from),
  );
  for (const session of sessions)
    history.announce({ type: 'session.changed', session: readSession({ ...history, session }) });
}
