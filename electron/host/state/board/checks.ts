// The commands that must pass before a task is done. Only the person, or whoever makes the card, writes them.
import { withoutReferences } from '#host/agents/masking/commands.ts';
import type { Board } from '#host/state/databases/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Check, Verdict } from '#shared/workspace.ts';

export interface StoredCheck extends Check {
  id: number;
}

export const checksOf = ({ db }: Board, task: string): StoredCheck[] =>
  db
    .all<Omit<StoredCheck, 'result' | 'unsandboxed'> & { result: string | null; unsandboxed: 0 | 1 }>(
      'SELECT id, command, author, unsandboxed, result FROM checks WHERE task = ? ORDER BY id',
      task,
    )
    .map((row) => ({
      ...row,
      unsandboxed: row.unsandboxed === 1,
      result: JSON.parse(row.result ?? 'null') as Check['result'],
    }));

/** In place of a fingerprint, while the files are being changed or cannot be read. It matches no result. */
export const UNKNOWN_FILES = '';

const NOT_RUN = { unsandboxed: 0, run: null, result: null, checked_files: null, present_files: null };

const notThePersons = (command: string): Refusal =>
  new Refusal(
    `An agent wrote the check “${command}”. Only one that you wrote can be marked to run outside the sandbox.`,
    `检查“${command}”是智能体写的。只有你自己写的检查才能设为在沙盒之外运行。`,
  );

/** A check that stays keeps its author and its result, and its mark unless `unsandboxed` names those that have one. */
export function setChecks(
  { db }: Board,
  task: string,
  commands: string[],
  author: string,
  unsandboxed?: string[],
): void {
  const old = db.all<{ command: string; author: string }>(
    'DELETE FROM checks WHERE task = ? RETURNING *',
    task,
  );
  const written = author === PERSON ? commands : commands.map(withoutReferences);
  for (const command of new Set([...written, ...(unsandboxed ?? [])])) {
    const row = old.find((it) => it.command === command) ?? { task, command, author, ...NOT_RUN };
    const isMarked = unsandboxed?.includes(command);
    if (isMarked && (author !== PERSON || row.author !== PERSON)) throw notThePersons(command);
    db.run(
      `INSERT INTO checks (task, command, author, unsandboxed, run, result, checked_files, present_files)
       VALUES (@task, @command, @author, @unsandboxed, @run, @result, @checked_files, @present_files)`,
      unsandboxed ? { ...row, unsandboxed: Number(isMarked) } : row,
    );
  }
}

/** A pass counts for no files until `bindResults` has named them. */
export function storeResult(board: Board, check: StoredCheck, task: string, run: number): void {
  board.db.run(
    'UPDATE checks SET run = ?, result = ?, checked_files = NULL, present_files = ? WHERE id = ?',
    run,
    JSON.stringify(check.result),
    check.result?.exitCode === 0 ? UNKNOWN_FILES : null,
    check.id,
  );
  board.report({ kind: 'card', id: task });
}

/** Says which files a run's results hold for, by their fingerprint. */
export function bindResults(board: Board, task: string, run: number, files: string): void {
  board.db.run(
    'UPDATE checks SET checked_files = @files, present_files = @files WHERE task = @task AND run = @run',
    { task, run, files },
  );
  board.report({ kind: 'card', id: task });
}

/** Says what the task's files now are. With `passesOnly`, a failure stands whatever they are. */
export function noteFiles(board: Board, task: string, files: string, passesOnly = false): void {
  const { changes } = board.db.run(
    `UPDATE checks SET present_files = @files WHERE task = @task AND present_files IS NOT @files
       AND (NOT @passesOnly OR result ->> 'exitCode' IS 0)`,
    { task, files, passesOnly: Number(passesOnly) },
  );
  if (changes > 0) board.report({ kind: 'card', id: task });
}

/** A result counts only for the files that it was got on, and a pass only for the work that was handed in last. */
export function verdictsOfEach({ db }: Board, tasks: string[]): (task: string) => Verdict {
  const verdictsOfChecks = db.columnsFor<Verdict>(
    `SELECT task, CASE WHEN result IS NULL OR checked_files IS NOT present_files THEN 'unchecked'
       WHEN result ->> 'exitCode' IS NOT 0 THEN 'failed'
       WHEN run >= (SELECT iif(outcome = 'completed', id, NULL) FROM runs WHERE task = checks.task AND role = 'work'
         ORDER BY id DESC LIMIT 1)
         AND NOT EXISTS (SELECT 1 FROM changes WHERE task = checks.task AND changes.run > checks.run) THEN 'passed' ELSE 'unchecked' END
     FROM checks WHERE task IN (SELECT value FROM json_each(?))`,
    tasks,
  );
  return (task) => {
    const verdicts = verdictsOfChecks(task);
    if (verdicts.includes('failed')) return 'failed';
    return verdicts.length > 0 && !verdicts.includes('unchecked') ? 'passed' : 'unchecked';
  };
}

export const verdictOf = (board: Board, task: string): Verdict => verdictsOfEach(board, [task])(task);

/** How often its "done" has been refused since the person or a reviewer last gave the task a fresh start. */
export const rejectionsOf = ({ db }: Board, task: string): number =>
  db.column(
    `SELECT id FROM events WHERE task = @task AND kind = 'rejected' AND id > (SELECT coalesce(max(id), 0) FROM events
       WHERE task = @task AND kind IN ('unblocked', 'reopened', 'changes_requested', 'assigned'))`,
    { task },
  ).length;
