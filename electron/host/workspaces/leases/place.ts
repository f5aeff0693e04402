// Which project a new task belongs to, and so where it works.
import { join } from 'node:path';
import { pathWithin } from '#host/base/files/paths.ts';
import type { TaskRow, Workspace } from '#host/state/board/tasks.ts';
import { findProject, projectHolding, readProject } from '#host/state/projects/projects.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { requirePresent } from '#host/workspaces/missing-project.ts';
import { backendOf, filesAt } from '#host/workspaces/targets/target.ts';
import type { Project } from '#shared/project.ts';
import { Refusal } from '#shared/refusal.ts';
import { chooseWorkspace, requirePersistent } from './choose.ts';

export type Placement = Workspace & Pick<TaskRow, 'project'>;

/** A worktree of a git project, and the folder itself of a plain one. */
export const placeInProject = ({ name, path, repository }: Project): Placement => ({
  project: name,
  workspaceKind: repository ? 'worktree' : 'dir',
  workspace: repository ? null : path,
  workspaceFixed: 1,
  repository,
  subfolder: (repository && pathWithin(repository, path)) || null,
});

/** The real path that a task with this workspace would work in, if that is on this computer, as every project is. */
function folderOf({ profiles }: WorkspacesContext, wanted: Wanted, chosen: Workspace): string | undefined {
  if (filesAt(backendOf(profiles, wanted.assignee)) === 'remote') return undefined;
  const path = chosen.workspace ?? join(chosen.repository as string, chosen.subfolder ?? '');
  // Git's own folder holds hooks, and is no part of a project.
  return /[\\/]\.git([\\/]|$)/i.test(path) ? undefined : path;
}

interface Wanted {
  assignee: string | null;
  workspace?: string;
  project?: string;
  /** The project of whoever makes the task. It counts unless the workspace or `project` says otherwise. */
  inherited?: string | null;
}

export async function placeTask(host: WorkspacesContext, wanted: Wanted): Promise<Placement> {
  const { board, profiles } = host;
  const { assignee, workspace, project: name, inherited = null } = wanted;
  const project = name === undefined ? findProject(board, inherited) : readProject(board, name);
  if (project && workspace === undefined) {
    requirePersistent(backendOf(profiles, assignee));
    return placeInProject(requirePresent(project));
  }
  const chosen = await chooseWorkspace(profiles, assignee, workspace);
  if (workspace === undefined || workspace === 'scratch')
    return { ...chosen, project: project?.name ?? null };
  const folder = folderOf(host, wanted, chosen);
  // A worktree of another repository has nothing to do with the project's checks and branch.
  const holds = (it: Project): boolean =>
    folder !== undefined &&
    pathWithin(it.path, folder) !== null &&
    (chosen.repository === null || chosen.repository === it.repository);
  if (!project || name === undefined) {
    const holder = folder === undefined ? undefined : projectHolding(board, folder);
    return { ...chosen, project: holder && holds(holder) ? holder.name : null };
  }
  if (holds(project)) return { ...chosen, project: name };
  throw new Refusal(
    `${workspace} is not in the project ${name}, whose folder is ${project.path}. Leave one of the two out.`,
    `${workspace} 不在项目 ${name}（${project.path}）之中。请只指定其中之一。`,
  );
}
