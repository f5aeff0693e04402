// The board's record of a run. It is live until it has an outcome, and open until its processes are known dead.
import type { RunOutcome, Task, TaskRun } from '#shared/board.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import { storedPhrase } from '../storage/phrases.ts';
import type { Board } from './board.ts';

type Row = Omit<TaskRun, 'metadata' | 'artifacts' | 'phrase'> & {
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
         started_at AS startedAt, ended_at AS endedAt FROM runs WHERE task = ? ORDER BY id`,
      task,
    )
    .map(({ zh, ...row }) => ({
      ...row,
      phrase: storedPhrase(row.error, zh),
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
