// The worktrees that Troupe has made, each known by its folder's name: their ports, and which are in reserve.
import type { Board } from '#host/state/databases/board.ts';

export const portOf = ({ db }: Board, name: string): number | undefined =>
  db.column<number>('SELECT port FROM worktree_ports WHERE name = ?', name)[0];

/** False if another worktree has it. */
export const claimPort = ({ db }: Board, name: string, port: number): boolean =>
  db.run('INSERT OR IGNORE INTO worktree_ports VALUES (?, ?)', name, port).changes > 0;

export function releasePort({ db }: Board, name: string): void {
  db.run('DELETE FROM worktree_ports WHERE name = ?', name);
}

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
