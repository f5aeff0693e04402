// Projects are kept in the board's database, which no agent can reach.
import { pathWithin } from '#host/base/files/paths.ts';
import type { Board } from '#host/state/databases/board.ts';
import { PERSON } from '#shared/profile.ts';
import type { MergeMode, Project } from '#shared/project.ts';
import { Refusal } from '#shared/refusal.ts';

const LISTS = ['checks', 'unsandboxedChecks', 'copy', 'writable', 'readable'] as const;
type List = (typeof LISTS)[number];
type Row = Omit<Project, List> & Record<List, string>;

const SELECT = `SELECT name, path, repository, setup, checks, unsandboxed_checks AS unsandboxedChecks, copy, dev,
  reviewer, branch, merge, writable, readable, created_at AS createdAt FROM projects`;

const mapLists = <From, To>(from: Record<List, From>, map: (list: From) => To): Record<List, To> =>
  Object.fromEntries(LISTS.map((list) => [list, map(from[list])])) as Record<List, To>;

const fromRow = (row: Row): Project => ({ ...row, ...mapLists(row, (json) => JSON.parse(json) as string[]) });

export const listProjects = ({ db }: Board): Project[] => db.all<Row>(`${SELECT} ORDER BY name`).map(fromRow);

/** Takes null, so that a task's `project` can be passed as it is. */
export function findProject({ db }: Board, name: string | null): Project | undefined {
  const row = name === null ? undefined : db.get<Row>(`${SELECT} WHERE name = ?`, name);
  return row && fromRow(row);
}

export function readProject(board: Board, name: string): Project {
  const project = findProject(board, name);
  if (project) return project;
  throw new Refusal(
    `There is no project "${name}". Look under Projects, or run: troupe project list`,
    `没有项目“${name}”。`,
  );
}

/** The innermost project whose folder is, or holds, a real path. */
export const projectHolding = (board: Board, path: string): Project | undefined =>
  listProjects(board)
    .filter((project) => pathWithin(project.path, path) !== null)
    .toSorted((a, b) => b.path.length - a.path.length)[0];

/** A task's own mode, or else its project's. */
export const mergeModeOf = (
  board: Board,
  task: { project: string | null; mergeMode: MergeMode | null },
): MergeMode => task.mergeMode ?? findProject(board, task.project)?.merge ?? 'ask';

/** Cards name their project, and may be waiting for its folder. */
function reportChange(board: Board): void {
  board.report({ kind: 'projects' });
  board.report({ kind: 'team' });
}

/** Adds a project, or replaces the one of that name. */
export function saveProject(board: Board, project: Project): void {
  board.db.run(
    `INSERT INTO projects (name, path, repository, setup, checks, unsandboxed_checks, copy, dev, reviewer, branch, merge,
       writable, readable, created_at)
     VALUES (@name, @path, @repository, @setup, @checks, @unsandboxedChecks, @copy, @dev, @reviewer, @branch, @merge,
       @writable, @readable, @createdAt)
     ON CONFLICT (name) DO UPDATE SET path = @path, repository = @repository, setup = @setup, checks = @checks,
       unsandboxed_checks = @unsandboxedChecks, copy = @copy, dev = @dev, reviewer = @reviewer, branch = @branch,
       merge = @merge, writable = @writable, readable = @readable`,
    { ...project, ...mapLists(project, (list) => JSON.stringify(list)) },
  );
  reportChange(board);
}

/** Its tasks and schedules follow. */
export function renameProject(board: Board, from: string, to: string): void {
  board.db.run('UPDATE projects SET name = ? WHERE name = ?', to, from);
  board.db.run(
    "UPDATE inbox SET detail = json_set(detail, '$.project', ?) WHERE closed_at IS NULL AND detail ->> 'project' = ?",
    to,
    from,
  );
  board.report({ kind: 'inbox' });
  board.report({ kind: 'schedules' });
  reportChange(board);
}

export function deleteProject(board: Board, name: string): void {
  board.db.run('DELETE FROM projects WHERE name = ?', name);
  reportChange(board);
}

/** The work that a deleted agent was to review goes to the person, so that none is merged unreviewed. */
export function dropReviewer(board: Board, profile: string): void {
  board.db.run('UPDATE projects SET reviewer = ? WHERE reviewer = ?', PERSON, profile);
  reportChange(board);
}
