import type { Migrations } from '#host/base/storage/database.ts';

/** kanban.db: what the whole team shares. Times are epoch milliseconds. */
export const boardSchema: Migrations = [
  `
  CREATE TABLE boards (slug TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT;
  INSERT INTO boards VALUES ('default', 'Default');

  CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    board TEXT NOT NULL REFERENCES boards,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    status TEXT NOT NULL,
    assignee TEXT,
    reviewer TEXT,
    stage TEXT NOT NULL,              -- 'review' from when the work is handed in until its verdict, else 'work'
    review_rounds INTEGER NOT NULL,
    agent TEXT AS (iif(stage = 'review', reviewer, assignee)),
    max_runtime INTEGER,              -- seconds
    max_tokens INTEGER,
    max_cost REAL,                    -- US dollars
    priority INTEGER NOT NULL,
    position REAL NOT NULL,
    workspace_kind TEXT NOT NULL,
    workspace TEXT,
    workspace_fixed INTEGER NOT NULL, -- 0 while the workspace still follows the assignee's default
    repository TEXT,
    summary TEXT,
    note TEXT,
    blocked_reason TEXT,              -- a JSON phrase
    failures INTEGER NOT NULL DEFAULT 0,
    retry_at INTEGER,
    idempotency_key TEXT,
    created_by TEXT NOT NULL,
    creator TEXT REFERENCES tasks,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    completed_at INTEGER,
    UNIQUE (board, idempotency_key)
  ) STRICT;
  CREATE INDEX tasks_by_status ON tasks (status, board);
  CREATE INDEX tasks_in_turn ON tasks (agent, priority DESC, position) WHERE status IN ('ready', 'review');
  CREATE INDEX tasks_by_position ON tasks (position);
  CREATE INDEX tasks_by_creator ON tasks (creator);

  CREATE TABLE goals (task TEXT PRIMARY KEY REFERENCES tasks, folder TEXT, started INTEGER NOT NULL) STRICT;

  -- The cards that a card has waited for with kanban_wait.
  CREATE TABLE waits (
    waiter TEXT NOT NULL REFERENCES tasks,
    task TEXT NOT NULL REFERENCES tasks,
    active INTEGER NOT NULL,
    PRIMARY KEY (waiter, task)
  ) STRICT;
  CREATE INDEX waits_by_task ON waits (task);

  -- One row for each card that an agent made.
  CREATE TABLE lineage (
    task TEXT PRIMARY KEY REFERENCES tasks,
    origin TEXT NOT NULL,             -- the person's task or chat message that it comes from
    chat TEXT,                        -- the session that made it, and hears of its end
    unreported INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX lineage_by_origin ON lineage (origin);
  CREATE INDEX lineage_unreported ON lineage (task) WHERE unreported;

  CREATE TABLE rounds (
    origin TEXT NOT NULL,
    maker TEXT NOT NULL,              -- the task or chat that added work
    round INTEGER NOT NULL,
    PRIMARY KEY (origin, maker, round)
  ) STRICT;

  CREATE TABLE links (
    parent TEXT NOT NULL REFERENCES tasks,
    child TEXT NOT NULL REFERENCES tasks,
    UNIQUE (parent, child)
  ) STRICT;
  CREATE INDEX links_by_child ON links (child);

  CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL REFERENCES tasks,
    author TEXT NOT NULL,
    body TEXT NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX comments_by_task ON comments (task);

  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL REFERENCES tasks,
    kind TEXT NOT NULL,
    actor TEXT,
    detail TEXT,
    detail_zh TEXT,                   -- only for a reason
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX events_by_task ON events (task);

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL REFERENCES tasks,
    profile TEXT NOT NULL,
    role TEXT NOT NULL,
    session TEXT NOT NULL,
    pid INTEGER,
    scope TEXT NOT NULL,              -- marks the run's processes
    terminal TEXT,                    -- the agent's backend settings when it began
    site TEXT,                        -- where they are, once some are not on this machine
    unreachable TEXT,                 -- why they could not be confirmed dead there
    outcome TEXT,
    summary TEXT,
    metadata TEXT,
    artifacts TEXT NOT NULL DEFAULT '[]',
    error TEXT,
    error_zh TEXT,                    -- null for an imported run
    started_at INTEGER NOT NULL,
    ended_at INTEGER
  ) STRICT;
  CREATE INDEX runs_by_task ON runs (task);
  CREATE UNIQUE INDEX one_open_run ON runs (task) WHERE ended_at IS NULL;

  CREATE TABLE checks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL REFERENCES tasks,
    command TEXT NOT NULL,
    author TEXT NOT NULL,
    run INTEGER REFERENCES runs,      -- the run that gave its latest result
    result TEXT
  ) STRICT;
  CREATE INDEX checks_by_task ON checks (task);

  -- A workspace as a run found it, until that run's changes are recorded. Null for one that is too large.
  CREATE TABLE baselines (run INTEGER PRIMARY KEY REFERENCES runs, listing TEXT) STRICT;

  CREATE TABLE changes (
    task TEXT NOT NULL REFERENCES tasks,
    path TEXT NOT NULL,
    run INTEGER NOT NULL REFERENCES runs,
    old TEXT NOT NULL,                -- a folder's entry or null, as JSON
    new TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'applied',
    PRIMARY KEY (task, path, run)
  ) STRICT;

  CREATE TABLE record_gaps (task TEXT NOT NULL REFERENCES tasks, kind TEXT NOT NULL, PRIMARY KEY (task, kind)) STRICT;

  CREATE TABLE inbox (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    task TEXT REFERENCES tasks,
    profile TEXT,
    session TEXT,
    call TEXT,                        -- the tool call that awaits the item
    message TEXT NOT NULL,
    choices TEXT NOT NULL,
    detail TEXT NOT NULL,
    answer TEXT,
    created_at INTEGER NOT NULL,
    closed_at INTEGER
  ) STRICT;
  CREATE INDEX inbox_by_call ON inbox (call);
  CREATE INDEX inbox_open ON inbox (task) WHERE closed_at IS NULL;

  CREATE TABLE usage (
    id INTEGER PRIMARY KEY,
    day TEXT NOT NULL,                -- the local date
    profile TEXT NOT NULL,
    task TEXT REFERENCES tasks,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    input_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost REAL,
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX usage_by_day ON usage (day, profile, input_tokens, output_tokens, cost);
  CREATE INDEX usage_by_task ON usage (task);
  CREATE INDEX usage_by_model ON usage (model);

  CREATE TABLE topups (cap TEXT NOT NULL, amount REAL NOT NULL) STRICT;
  CREATE INDEX topups_by_cap ON topups (cap);

  CREATE TABLE schedules (
    id TEXT PRIMARY KEY,
    profile TEXT NOT NULL,
    name TEXT NOT NULL,
    schedule TEXT NOT NULL,
    timezone TEXT NOT NULL,
    prompt TEXT NOT NULL,
    if_missed TEXT NOT NULL,
    session TEXT,
    paused INTEGER NOT NULL,
    next_at INTEGER,
    created_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE firings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    schedule TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    count INTEGER NOT NULL,
    task TEXT UNIQUE REFERENCES tasks,
    noted_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX firings_by_schedule ON firings (schedule);

  -- In these three, bot is the profile that has the bot's token.
  CREATE TABLE pairings (
    bot TEXT NOT NULL,
    platform TEXT NOT NULL,
    user TEXT NOT NULL,
    name TEXT NOT NULL,
    guild TEXT NOT NULL,
    chat TEXT NOT NULL,
    code TEXT,                        -- null once approved
    expires_at INTEGER,
    told_at INTEGER NOT NULL,
    PRIMARY KEY (bot, platform, user)
  ) STRICT;

  CREATE TABLE bindings (
    profile TEXT NOT NULL,
    session TEXT NOT NULL,
    bot TEXT NOT NULL,
    platform TEXT NOT NULL,
    guild TEXT NOT NULL,
    chat TEXT NOT NULL,
    thread TEXT NOT NULL,
    user TEXT NOT NULL,
    current INTEGER NOT NULL DEFAULT 1,
    sent_through INTEGER NOT NULL DEFAULT 0,
    failed_after INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (profile, session)
  ) STRICT;

  CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    bot TEXT NOT NULL,
    platform TEXT NOT NULL,
    guild TEXT NOT NULL,
    chat TEXT NOT NULL,
    thread TEXT NOT NULL,
    content TEXT NOT NULL,
    sent INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE flags (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE receipts (key TEXT PRIMARY KEY, result TEXT NOT NULL, created_at INTEGER NOT NULL) STRICT;
  `,
  `
  -- Requests that are with a provider now, as far as they have got. What a killed host leaves here goes to usage.
  CREATE TABLE open_calls (
    id INTEGER PRIMARY KEY,
    day TEXT NOT NULL,
    profile TEXT NOT NULL,
    task TEXT REFERENCES tasks,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost REAL,
    created_at INTEGER NOT NULL
  ) STRICT;

  ALTER TABLE schedules ADD COLUMN creator TEXT REFERENCES tasks;

  -- A turn of a chat that called a tool which may change files.
  CREATE TABLE chat_turns (
    id TEXT PRIMARY KEY,
    profile TEXT NOT NULL,
    session TEXT NOT NULL,
    message INTEGER NOT NULL,         -- the one that began it
    folder TEXT NOT NULL,             -- relative when it is inside the profile's folder, which can move
    terminal TEXT NOT NULL,           -- the settings of the backend that the folder is on
    gaps TEXT NOT NULL DEFAULT '[]',
    created_at INTEGER NOT NULL,
    UNIQUE (profile, session, message)
  ) STRICT;

  -- From here on, a subject is the id of a task or of a chat's turn.
  ALTER TABLE changes RENAME TO old_changes;
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject TEXT NOT NULL,
    run INTEGER REFERENCES runs,      -- null for a turn
    task TEXT AS (iif(run IS NULL, NULL, subject)),
    path TEXT NOT NULL,
    old TEXT NOT NULL,                -- a folder's entry or null, as JSON
    new TEXT NOT NULL,
    author TEXT NOT NULL DEFAULT 'agent',
    state TEXT NOT NULL DEFAULT 'applied'
  ) STRICT;
  CREATE INDEX changes_by_subject ON changes (subject, path);
  CREATE INDEX changes_by_task ON changes (task, run);
  INSERT INTO changes (subject, run, path, old, new, state)
    SELECT task, run, path, old, new, state FROM old_changes ORDER BY run, path;
  DROP TABLE old_changes;

  ALTER TABLE baselines RENAME TO old_baselines;
  CREATE TABLE baselines (
    subject TEXT PRIMARY KEY,
    run INTEGER REFERENCES runs,
    listing TEXT NOT NULL,
    since INTEGER NOT NULL,           -- its changes are those with a higher id
    timed INTEGER NOT NULL DEFAULT 1  -- 0 when nothing was noted of when its calls ran
  ) STRICT;
  INSERT OR REPLACE INTO baselines
    SELECT task, run, coalesce(listing, '[["",{"kind":"folder","size":0,"mode":0,"hash":null,"stamp":"","unread":"too_many"}]]'),
      (SELECT coalesce(max(id), 0) FROM changes WHERE changes.run < old_baselines.run), 0
    FROM old_baselines JOIN runs ON runs.id = run ORDER BY run;
  DROP TABLE old_baselines;

  -- The undos that can be taken back. One is stored before it touches a file.
  CREATE TABLE undos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject TEXT NOT NULL,
    midway INTEGER NOT NULL           -- 1 while it or its redo is under way, or was cut short
  ) STRICT;
  CREATE INDEX undos_by_subject ON undos (subject);
  CREATE TABLE undone_files (
    undo INTEGER NOT NULL REFERENCES undos ON DELETE CASCADE,
    path TEXT NOT NULL,
    replaced TEXT NOT NULL,           -- as in changes
    restored TEXT NOT NULL,
    changes TEXT NOT NULL,            -- a JSON list of ids
    PRIMARY KEY (undo, path)
  ) STRICT;
  INSERT INTO undos (subject, midway) SELECT DISTINCT subject, 0 FROM changes WHERE state = 'undone';
  INSERT INTO undone_files
    SELECT undo, path, (SELECT new FROM changes WHERE id = latest), (SELECT old FROM changes WHERE id = earliest), ids
    FROM (SELECT undos.id AS undo, path, min(changes.id) AS earliest, max(changes.id) AS latest, json_group_array(changes.id) AS ids
      FROM changes JOIN undos USING (subject) WHERE state = 'undone' GROUP BY undos.id, path);

  INSERT INTO flags SELECT 'unswept', 'true' FROM runs LIMIT 1;

  -- Fingerprints of the files that a result was got on, and of those that the task has now.
  ALTER TABLE checks ADD COLUMN checked_files TEXT;
  ALTER TABLE checks ADD COLUMN present_files TEXT;
  UPDATE checks SET present_files = '' WHERE EXISTS (SELECT 1 FROM events JOIN runs ON runs.id = checks.run
    WHERE events.task = checks.task AND kind = 'undone' AND events.created_at >= runs.started_at);

  ALTER TABLE runs ADD COLUMN unsandboxed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE checks ADD COLUMN unsandboxed INTEGER NOT NULL DEFAULT 0;
  `,
  `
  -- Where a worktree task's finished work is on its way to the target branch.
  CREATE TABLE merges (
    task TEXT PRIMARY KEY REFERENCES tasks,
    state TEXT NOT NULL,
    target TEXT NOT NULL,
    finished_at INTEGER,              -- the task's completed_at when git was last read
    tip TEXT,
    target_tip TEXT,
    range TEXT,                       -- JSON, as are problem and landing
    reverting INTEGER NOT NULL DEFAULT 0,
    since INTEGER NOT NULL,
    returns INTEGER NOT NULL DEFAULT 0,
    problem TEXT,
    held_until INTEGER,
    landing TEXT
  ) STRICT;
  CREATE INDEX merges_by_state ON merges (state);
  CREATE INDEX finished_worktrees ON tasks (status) WHERE status = 'done' AND repository IS NOT NULL;
  REPLACE INTO merges (task, state, target, finished_at, since)
    SELECT task, 'merged', detail, completed_at, events.created_at FROM events JOIN tasks ON tasks.id = task
    WHERE kind = 'merged' AND events.created_at >= completed_at ORDER BY events.id;

  CREATE TABLE projects (
    name TEXT PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    repository TEXT,                  -- null for a plain folder
    setup TEXT,
    checks TEXT NOT NULL,             -- a JSON list, as are the next two and the last two
    unsandboxed_checks TEXT NOT NULL,
    copy TEXT NOT NULL,
    dev TEXT,
    reviewer TEXT,
    branch TEXT,
    merge TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    writable TEXT NOT NULL,
    readable TEXT NOT NULL
  ) STRICT;
  ALTER TABLE tasks ADD COLUMN project TEXT REFERENCES projects ON UPDATE CASCADE ON DELETE SET NULL;
  ALTER TABLE tasks ADD COLUMN merge_mode TEXT;
  CREATE INDEX tasks_by_project ON tasks (project) WHERE project IS NOT NULL;
  ALTER TABLE schedules ADD COLUMN project TEXT REFERENCES projects ON UPDATE CASCADE;

  -- The entries of a project's notes, or with no project of the team's memory; and who changed which.
  CREATE TABLE shared_memory (
    project TEXT REFERENCES projects ON UPDATE CASCADE ON DELETE CASCADE,
    text TEXT NOT NULL
  ) STRICT;
  CREATE TABLE shared_memory_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT REFERENCES projects ON UPDATE CASCADE ON DELETE CASCADE,
    before TEXT,
    after TEXT,
    profile TEXT,                     -- null for the person, as is session
    session TEXT,
    reverts INTEGER,
    created_at INTEGER NOT NULL
  ) STRICT;

  -- An agent that was mentioned in another's chat answers from a session of its own.
  CREATE TABLE guests (
    profile TEXT NOT NULL,
    session TEXT NOT NULL,
    chat_profile TEXT NOT NULL,
    chat TEXT NOT NULL,
    told_through INTEGER NOT NULL,    -- the last message of the chat that it knows
    PRIMARY KEY (profile, session)
  ) STRICT;

  -- The folder inside its repository that a worktree task works in, and the commit that a run handed in.
  ALTER TABLE tasks ADD COLUMN subfolder TEXT;
  ALTER TABLE runs ADD COLUMN handed_in TEXT;
  CREATE TABLE branch_diffs (
    task TEXT PRIMARY KEY REFERENCES tasks,
    base TEXT NOT NULL,
    head TEXT NOT NULL,
    files TEXT NOT NULL               -- a JSON list
  ) STRICT;
  CREATE TABLE branch_undos (
    id INTEGER PRIMARY KEY,
    task TEXT NOT NULL REFERENCES tasks,
    base TEXT NOT NULL,
    head TEXT NOT NULL,
    files TEXT NOT NULL
  ) STRICT;
  CREATE INDEX branch_undos_by_task ON branch_undos (task);
  CREATE TABLE worktree_ports (name TEXT PRIMARY KEY, port INTEGER NOT NULL UNIQUE, task TEXT) STRICT;
  CREATE TABLE reserves (
    name TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    repository TEXT NOT NULL,
    policy TEXT,
    created_at INTEGER NOT NULL
  ) STRICT;

  -- The one person whose direct chat gets the team's Inbox: since when, and the last event whose result has gone there.
  ALTER TABLE pairings ADD COLUMN inbox_since INTEGER;
  ALTER TABLE pairings ADD COLUMN inbox_through INTEGER;
  -- Each time that an Inbox item was put to a chat.
  CREATE TABLE offers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item TEXT NOT NULL,
    bot TEXT NOT NULL,
    platform TEXT NOT NULL,
    guild TEXT NOT NULL,
    chat TEXT NOT NULL,
    thread TEXT NOT NULL,
    message TEXT,                     -- the platform's id of the message with the buttons, once that has gone
    text TEXT NOT NULL DEFAULT '',    -- that message, until the offer is closed
    open INTEGER NOT NULL DEFAULT 1
  ) STRICT;
  CREATE INDEX offers_open ON offers (item) WHERE open;
  CREATE INDEX offers_by_message ON offers (message);

  -- Another vendor's agent under its own sign-in: what the same use would have cost with a key.
  ALTER TABLE usage ADD COLUMN estimated INTEGER NOT NULL DEFAULT 0;

  CREATE TABLE pull_requests (
    task TEXT PRIMARY KEY REFERENCES tasks,
    head TEXT NOT NULL,               -- the commit that was last pushed
    url TEXT,
    opened INTEGER NOT NULL DEFAULT 0 -- 0 while url is only the page on which to open it
  ) STRICT;

  ALTER TABLE tasks ADD COLUMN began_on TEXT;

  ALTER TABLE baselines ADD COLUMN pack TEXT; -- its listing then has only what differs from that pack's list

  ALTER TABLE schedules ADD COLUMN condition TEXT;
  ALTER TABLE schedules ADD COLUMN workspace TEXT;
  ALTER TABLE schedules ADD COLUMN checks TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE schedules ADD COLUMN reviewer TEXT;
  ALTER TABLE schedules ADD COLUMN max_tokens INTEGER;
  ALTER TABLE schedules ADD COLUMN max_cost REAL;
  ALTER TABLE firings ADD COLUMN quiet INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE firings ADD COLUMN cause TEXT;
  ALTER TABLE firings ADD COLUMN error TEXT; -- a JSON phrase
  CREATE TABLE schedule_events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    schedule TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    body BLOB
  ) STRICT;
  CREATE INDEX events_by_schedule ON schedule_events (schedule);
  CREATE TABLE watched_files (
    schedule TEXT NOT NULL,
    path TEXT NOT NULL,
    stamp TEXT NOT NULL,
    PRIMARY KEY (schedule, path)
  ) STRICT;

  ALTER TABLE lineage ADD COLUMN profile TEXT; -- whose chat it is, when not the task's maker's
  CREATE INDEX lineage_by_chat ON lineage (chat) WHERE chat IS NOT NULL;
  `,
];
