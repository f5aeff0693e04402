// The turns of chats whose changes to files are recorded.
import { newId } from '#host/base/utils/ids.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import type { RecordGap } from '#shared/workspace.ts';

export interface ChatRef {
  profile: string;
  session: string;
}

export interface Turn extends ChatRef {
  id: string;
  /** The id of the message that began it. */
  message: number;
  /** Relative when it is inside the profile's folder. */
  folder: string;
  terminal: TerminalSettings;
  gaps: RecordGap[];
  createdAt: number;
}

const turnsWhere = ({ db }: Board, where: string, ...values: unknown[]): Turn[] =>
  db
    .all<Omit<Turn, 'terminal' | 'gaps'> & Record<'terminal' | 'gaps', string>>(
      `SELECT id, profile, session, message, folder, terminal, gaps, created_at AS createdAt FROM chat_turns
       WHERE ${where} ORDER BY message`,
      ...values,
    )
    .map((row) => ({
      ...row,
      terminal: JSON.parse(row.terminal) as TerminalSettings,
      gaps: JSON.parse(row.gaps) as RecordGap[],
    }));

/** Oldest first. */
export const turnsOf = (board: Board, { profile, session }: ChatRef): Turn[] =>
  turnsWhere(board, 'profile = ? AND session = ?', profile, session);

/** Those whose host died while it recorded them. */
export const unrecordedTurns = (board: Board): Turn[] =>
  turnsWhere(board, 'id IN (SELECT subject FROM baselines)');

export function addTurn({ db }: Board, fields: Omit<Turn, 'id' | 'gaps' | 'createdAt'>): Turn {
  const id = newId('turn', (it) => db.get('SELECT 1 FROM chat_turns WHERE id = ?', it) !== undefined);
  const turn = { ...fields, id, createdAt: Date.now() };
  db.run(
    `INSERT INTO chat_turns (id, profile, session, message, folder, terminal, created_at)
     VALUES (@id, @profile, @session, @message, @folder, @terminal, @createdAt)`,
    { ...turn, terminal: JSON.stringify(turn.terminal) },
  );
  return { ...turn, gaps: [] };
}

export function noteTurnGap({ db }: Board, turn: string, kind: RecordGap): void {
  db.run(
    "UPDATE chat_turns SET gaps = json_insert(gaps, '$[#]', @kind) WHERE id = @turn AND NOT instr(gaps, json_quote(@kind))",
    { turn, kind },
  );
}

export function dropTurnIfEmpty({ db }: Board, turn: string): void {
  db.run(
    "DELETE FROM chat_turns WHERE id = @turn AND gaps = '[]' AND NOT EXISTS (SELECT 1 FROM changes WHERE subject = @turn)",
    { turn },
  );
}

/** Of one chat, or of all of a profile's. Returns how many there were. */
export function dropTurns({ db }: Board, profile: string, session: string | null = null): number {
  const chosen = 'FROM chat_turns WHERE profile = @profile AND session = coalesce(@session, session)';
  return db.transaction(() => {
    for (const table of ['changes', 'baselines', 'undos'])
      db.run(`DELETE FROM ${table} WHERE subject IN (SELECT id ${chosen})`, { profile, session });
    return db.run(`DELETE ${chosen}`, { profile, session }).changes;
  });
}

/** The files that the person has undone in a chat and not redone, once for each undo. */
export const undoneInChat = ({ db }: Board, { profile, session }: ChatRef): [undo: number, path: string][] =>
  db
    .all<{ undo: number; path: string }>(
      `SELECT undo, path FROM chat_turns JOIN undos ON subject = chat_turns.id JOIN undone_files ON undo = undos.id
       WHERE profile = ? AND session = ? AND (replaced ->> 'kind' != 'folder' OR restored ->> 'kind' != 'folder')`,
      profile,
      session,
    )
    .map(({ undo, path }) => [undo, path]);
