// The worktrees that Troupe has made, each known by its folder's name: their ports, and which are in reserve.
import type { Board } from '#host/state/databases/board.ts';

export const portOf = ({ db }: Board, name: string): number | undefined =>
  db.column<number>('SELECT port FROM worktree_ports WHERE name = ?', name)[0];

/** False if another worktree has it. */
export const claimPort = ({ db }: Board, name: string, port: number): boolean =>
  db.run('INSERT OR IGNORE INTO worktree_ports (name, port) VALUES (?, ?)', name, port).changes > 0;

export function noteTaskOf({ db }: Board, name: string, task: string): void {
  db.run('UPDATE worktree_ports SET task = @task WHERE name = @name AND task IS NOT @task', { name, task });
}

export function releasePort({ db }: Board, name: string): void {
  db.run('DELETE FROM worktree_ports WHERE name = ?', name);
}

/** The merged tasks whose worktrees still have a port, and so have not been removed. */
export const mergedWithWorktree = ({ db }: Board): { id: string; completedAt: number }[] =>
  db.all(
    `SELECT id, completed_at AS completedAt FROM worktree_ports CROSS JOIN tasks ON id = worktree_ports.task
     CROSS JOIN merges ON merges.task = id WHERE state = 'merged' AND completed_at IS NOT NULL`,
  );

/** A worktree that is made ready before any task needs it. */
export interface Reserve {
  name: string;
  project: string;
  repository: string;
  /** A digest of the backend and the sandbox in which it was set up. Null until it is ready. */
  policy: string | null;
  createdAt: number;
}

export const listReserves = ({ db }: Board): Reserve[] =>
  db.all('SELECT name, project, repository, policy, created_at AS createdAt FROM reserves');

export function saveReserve({ db }: Board, reserve: Reserve): void {
  db.run('REPLACE INTO reserves VALUES (@name, @project, @repository, @policy, @createdAt)', { ...reserve });
}

export function dropReserve({ db }: Board, name: string): void {
  db.run('DELETE FROM reserves WHERE name = ?', name);
}
