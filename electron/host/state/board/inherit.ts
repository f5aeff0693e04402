// A task that works in its project's folder has the project's checks among its own, in the person's name.
import { join, relative, sep } from 'node:path';
import type { Board } from '#host/state/databases/board.ts';
import { PERSON } from '#shared/profile.ts';
import type { Project } from '#shared/project.ts';
import { asWord } from '#shared/text.ts';
import { checksOf, setChecks } from './checks.ts';
import { SELECT_TASKS, type TaskRow, updateTask, type Workspace } from './tasks.ts';

type Checks = Pick<Project, 'checks' | 'unsandboxedChecks'>;

/** As the task has to run them: one that works in a subfolder goes up to the project's folder first. */
export function inheritedChecks(project: Project | undefined, task: Workspace): Checks {
  if (!project || task.workspaceKind === 'scratch') return { checks: [], unsandboxedChecks: [] };
  const folder = task.repository ? join(task.repository, task.subfolder ?? '') : (task.workspace as string);
  const up = relative(folder, project.path).replaceAll(sep, '/');
  const there = (command: string): string => (up ? `cd ${asWord(up)} && ${command}` : command);
  return { checks: project.checks.map(there), unsandboxedChecks: project.unsandboxedChecks.map(there) };
}

/** Puts `added` in the place of `dropped`. The task's other checks stay as they are. */
export function swapChecks(board: Board, task: string, dropped: string[], added: Checks): void {
  const kept = checksOf(board, task).filter(({ command }) => !dropped.includes(command));
  const agents = kept.filter(({ author }) => author !== PERSON).map(({ command }) => command);
  const marked = [
    ...kept.filter(({ unsandboxed }) => unsandboxed).map(({ command }) => command),
    ...added.unsandboxedChecks.filter((command) => !agents.includes(command)),
  ];
  setChecks(board, task, [...added.checks, ...kept.map(({ command }) => command)], PERSON, marked);
}

export const openTasksIn = ({ db }: Board, project: string): TaskRow[] =>
  db.all(`${SELECT_TASKS} WHERE project = ? AND status NOT IN ('done', 'archived')`, project);

/** For a project whose checks are about to be edited. */
export function passChecksOn(board: Board, project: Project, edited: Checks): void {
  for (const task of openTasksIn(board, project.name)) {
    const [old, now] = [project, { ...project, ...edited }].map((it) => inheritedChecks(it, task));
    if (!old || !now || JSON.stringify(old) === JSON.stringify(now)) continue;
    swapChecks(board, task.id, old.checks, now);
    updateTask(board, task.id, {});
  }
}
