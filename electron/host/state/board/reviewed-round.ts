import type { Board } from '#host/state/databases/board.ts';
import { PERSON } from '#shared/profile.ts';

export interface Round {
  /** The run that handed it in. */
  run: number;
  /** In a worktree, the commit that it handed in. */
  commit: string | null;
}

/** The work that the person last sent back or approved, if an agent has worked on the task since. */
export const reviewedRound = ({ db }: Board, task: string): Round | undefined =>
  db.get<Round>(
    `SELECT id AS run, handed_in AS "commit" FROM runs
     WHERE task = @task AND role = 'work' AND outcome = 'completed' AND started_at < (
       SELECT max(created_at) FROM events
       WHERE task = @task AND actor = @person AND kind IN ('changes_requested', 'reopened', 'completed')
         AND created_at <= (SELECT max(started_at) FROM runs WHERE task = @task AND role = 'work'))
     ORDER BY id DESC LIMIT 1`,
    { task, person: PERSON },
  );
