// The board's record of a run. It is live until it has an outcome, and open until its processes are known dead.
import { storedPhrase } from '#host/base/storage/database.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { RunOutcome, Task, TaskRun } from '#shared/board.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { TerminalSettings } from '#shared/settings.ts';

type Row = Omit<TaskRun, 'metadata' | 'artifacts' | 'phrase' | 'unsandboxed'> & {
  unsandboxed: 0 | 1;
  metadata: string | null;
  artifacts: string;
  zh: string | null;
};

export interface OpenRun {
  id: number;
  task: string;
  profile: string;
  scope: string;
  /** A `Phrase` as JSON: the run is over, but its backend is out of reach. */
  unreachable: string | null;
  workspace: string | null;
  workspaceKind: Task['workspaceKind'];
}

/** Which run, of which task, by which agent. */
export type RunRef = Pick<OpenRun, 'id' | 'task' | 'profile'>;

export type RunResult = { outcome: RunOutcome; error?: Phrase } & Partial<
  Pick<TaskRun, 'summary' | 'metadata' | 'artifacts'>
>;

export const runsOf = ({ db }: Board, task: string): TaskRun[] =>
  db
    .all<Row>(
      `SELECT id, profile, role, session, pid, outcome, summary, metadata, artifacts, error, coalesce(error_zh, error) AS zh,
         unsandboxed, started_at AS startedAt, ended_at AS endedAt FROM runs WHERE task = ? ORDER BY id`,
      task,
    )
    .map(({ zh, ...row }) => ({
      ...row,
      phrase: storedPhrase(row.error, zh),
      unsandboxed: row.unsandboxed === 1,
      metadata: JSON.parse(row.metadata ?? 'null') as TaskRun['metadata'],
      artifacts: JSON.parse(row.artifacts) as string[],
    }));

export const openRuns = ({ db }: Board): OpenRun[] =>
  db.all(
    `SELECT runs.id, task, profile, scope, unreachable, workspace, workspace_kind AS workspaceKind FROM runs INDEXED BY one_open_run
     JOIN tasks ON tasks.id = task WHERE ended_at IS NULL`,
  );

export const isLive = ({ db }: Board, run: number): boolean =>
  db.get('SELECT 1 FROM runs WHERE id = ? AND outcome IS NULL', run) !== undefined;

export function insertRun(
  { db }: Board,
  run: Pick<TaskRun, 'profile' | 'role' | 'session' | 'pid'> & {
    task: string;
    scope: string;
    terminal: TerminalSettings;
  },
): number {
  return db.run(
    `INSERT INTO runs (task, profile, role, session, pid, scope, terminal, started_at)
     VALUES (@task, @profile, @role, @session, @pid, @scope, @terminal, @now)`,
    { ...run, terminal: JSON.stringify(run.terminal), now: Date.now() },
  ).id;
}

export function closeLiveRun(board: Board, task: string, result: RunResult): void {
  const closed = board.db.column<number>(
    `UPDATE runs SET outcome = @outcome, summary = @summary, metadata = @metadata, artifacts = @artifacts,
       error = @error, error_zh = @zh WHERE task = @task AND outcome IS NULL RETURNING id`,
    {
      task,
      outcome: result.outcome,
      summary: result.summary ?? null,
      metadata: result.metadata ? JSON.stringify(result.metadata) : null,
      artifacts: JSON.stringify(result.artifacts ?? []),
      error: result.error?.en ?? null,
      zh: result.error?.zh ?? null,
    },
  );
  for (const run of closed) board.report({ kind: 'run_closed', run });
}

/** Only now may the card be handed out again. */
export function markEnded(board: Board, run: Pick<OpenRun, 'id' | 'task'>): void {
  board.db.run('UPDATE runs SET ended_at = ? WHERE id = ?', Date.now(), run.id);
  board.report({ kind: 'card', id: run.task });
}

/** The backend settings that the run's agent had when it began. */
export function settingsOfRun({ db }: Board, run: number): TerminalSettings | null {
  const [json] = db.column<string | null>('SELECT terminal FROM runs WHERE id = ?', run);
  return JSON.parse(json ?? 'null') as TerminalSettings | null;
}

/** Notes where the open run with this scope has processes that are not on this machine. The first note stays. */
export function noteRemoteTarget({ db }: Board, scope: string, target: object): void {
  const sql = 'UPDATE runs SET site = ? WHERE ended_at IS NULL AND site IS NULL AND scope = ?';
  db.run(sql, JSON.stringify(target), scope);
}

export interface RemoteRun {
  scope: string;
  /** As JSON. */
  target: string;
  unreachable: OpenRun['unreachable'];
}

/** Nothing once the run has ended, or when it has had no process elsewhere. */
export const remoteRunOf = ({ db }: Board, { id }: RunRef): RemoteRun | undefined =>
  db.get(
    'SELECT scope, site AS target, unreachable FROM runs WHERE id = ? AND ended_at IS NULL AND site IS NOT NULL',
    id,
  );

export function markUnreachable(board: Board, run: RunRef, reason: Phrase): void {
  board.db.run('UPDATE runs SET unreachable = ? WHERE id = ?', JSON.stringify(reason), run.id);
  board.report({ kind: 'card', id: run.task });
}

type ImportedRun = Pick<
  TaskRun,
  'profile' | 'session' | 'pid' | 'outcome' | 'summary' | 'metadata' | 'error' | 'startedAt'
>;

/** A run that took place in another program, and is over. */
export function insertEndedRun({ db }: Board, task: string, run: ImportedRun & { endedAt: number }): void {
  db.run(
    `INSERT INTO runs (task, profile, role, session, pid, scope, outcome, summary, metadata, error, started_at, ended_at)
     VALUES (@task, @profile, 'work', @session, @pid, '', @outcome, @summary, @metadata, @error, @startedAt, @endedAt)`,
    { ...run, task, metadata: run.metadata && JSON.stringify(run.metadata) },
  );
}

export function markUnsandboxed(board: Board, run: RunRef): void {
  board.db.run('UPDATE runs SET unsandboxed = 1 WHERE id = ?', run.id);
  board.report({ kind: 'card', id: run.task });
}

export function setArtifacts({ db }: Board, run: number, artifacts: string[]): void {
  db.run('UPDATE runs SET artifacts = ? WHERE id = ?', JSON.stringify(artifacts), run);
}

/** The run that last handed the task's work in. */
export const lastHandIn = (board: Board, task: string): TaskRun | undefined =>
  runsOf(board, task).findLast(({ role, outcome }) => role === 'work' && outcome === 'completed');
