import type { Migrations } from '#host/base/storage/database.ts';

/** state.db: one profile's conversations. Times are epoch milliseconds. */
export const historySchema: Migrations = [
  `
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    source TEXT NOT NULL,
    task TEXT,
    parent TEXT REFERENCES sessions ON DELETE CASCADE, -- of a subagent's session
    state TEXT NOT NULL DEFAULT 'idle',
    error TEXT,
    model TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX sessions_by_recency ON sessions (updated_at);
  CREATE INDEX sessions_by_parent ON sessions (parent);

  CREATE TABLE subagents (
    id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    batch TEXT NOT NULL,
    depth INTEGER NOT NULL,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    state TEXT NOT NULL,
    request TEXT NOT NULL,            -- JSON
    result TEXT,                      -- JSON
    ended_at INTEGER
  ) STRICT;
  CREATE INDEX open_subagents ON subagents (ended_at) WHERE ended_at IS NULL;

  -- What a run needs beside the messages in order to go on, as JSON: its prompt prefix, its shell's state.
  CREATE TABLE session_values (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (session, name)
  ) STRICT;

  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    role TEXT NOT NULL,
    text TEXT NOT NULL,
    rest TEXT NOT NULL,               -- the role's other fields, as JSON
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX messages_by_session ON messages (session);

  -- The words of each message and of its tool calls, by the message's id.
  CREATE VIRTUAL TABLE message_words USING fts5(
    said, did, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
  );
  CREATE TRIGGER forget_words AFTER DELETE ON messages BEGIN
    DELETE FROM message_words WHERE rowid = old.id;
  END;

  CREATE TABLE calls (
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    position INTEGER NOT NULL,
    request TEXT NOT NULL,            -- the call as the model made it, as JSON
    subject TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    result TEXT,
    started_at INTEGER,
    finished_at INTEGER,
    PRIMARY KEY (message, position)
  ) STRICT;

  CREATE TABLE queued_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    content TEXT NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;

  -- Who changed which entry of MEMORY.md or USER.md. It outlives the session; no session means the person.
  CREATE TABLE memory_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    target TEXT NOT NULL,
    before TEXT,
    after TEXT,
    session TEXT,
    created_at INTEGER NOT NULL
  ) STRICT;

  -- What a session has already been told, so that nothing is told twice.
  CREATE TABLE deliveries (
    key TEXT NOT NULL,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    PRIMARY KEY (key, session)
  ) STRICT;
  `,
  `
  ALTER TABLE memory_changes ADD COLUMN reverts INTEGER;

  -- What a chat or task did to a file or folder of the agent's skills.
  CREATE TABLE skill_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    skill TEXT NOT NULL,
    path TEXT NOT NULL,               -- inside skills/
    kept TEXT,                        -- what was there before, inside the home's trash
    hash TEXT                         -- of what was written; null for a removal
  ) STRICT;
  `,
];
