// Only the person's requests come here. No tool does, and an agent's shell can only read.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { requireReviewer } from '#host/agents/profiles/names.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { openTasksIn, passChecksOn } from '#host/state/board/inherit.ts';
import { relocateSchedules, relocateTasks } from '#host/state/board/relocate.ts';
import {
  deleteProject,
  listProjects,
  readProject,
  renameProject,
  saveProject,
} from '#host/state/projects/projects.ts';
import { listSchedules } from '#host/state/schedules/schedules.ts';
import { followProject } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { isMissing } from '#host/workspaces/missing-project.ts';
import { absolutePathOf, gitOf, locateProject, proposeProject } from '#host/workspaces/projects/propose.ts';
import type { projectApi } from '#shared/api/projects.ts';
import type { Project, ProjectSettings, ProjectView } from '#shared/project.ts';
import { Refusal } from '#shared/refusal.ts';

const BLANK: ProjectSettings = {
  setup: null,
  checks: [],
  unsandboxedChecks: [],
  copy: [],
  dev: null,
  reviewer: null,
  branch: null,
  merge: 'ask',
  writable: [],
  readable: [],
};

type Changes = Partial<ProjectSettings & Pick<Project, 'name'>>;

const viewOf = ({ board }: WorkContext, project: Project): ProjectView => ({
  ...project,
  missing: isMissing(project),
  open: openTasksIn(board, project.name).length,
});

function changed(project: Project, changes: Changes): Project {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const merged: Project = { ...project, ...Object.fromEntries(given) };
  const checks = [...new Set([...merged.checks, ...(changes.unsandboxedChecks ?? [])])];
  const paths = (written: string[]): string[] => [...new Set(written.map(absolutePathOf))];
  return {
    ...merged,
    checks,
    unsandboxedChecks: checks.filter((check) => merged.unsandboxedChecks.includes(check)),
    writable: paths(merged.writable),
    readable: paths(merged.readable),
  };
}

async function requireBranch({ home }: WorkContext, { path, repository, branch }: Project): Promise<void> {
  if (branch === null) return;
  if (repository && (await gitOf(home, path).ask('show-ref', '--verify', `refs/heads/${branch}`))) return;
  throw new Refusal(
    `${path} has no git branch "${branch}". Make it first, or name none to use the one that is checked out.`,
    `${path} 没有名为“${branch}”的 git 分支。请先创建它，或留空以使用当前检出的分支。`,
  );
}

/** `own` is the name under which the project is stored already. */
function requireDistinct({ board }: WorkContext, { name, path }: Project, own?: string): void {
  const others = listProjects(board).filter((project) => project.name !== own);
  const twin = others.find((project) => project.path === path);
  if (twin)
    throw new Refusal(`${path} is already the project ${twin.name}.`, `${path} 已经是项目 ${twin.name}。`);
  if (others.some((project) => project.name === name)) {
    throw new Refusal(
      `There is already a project "${name}". Give this one another name.`,
      `已经有名为“${name}”的项目。请另取一个名称。`,
    );
  }
}

function requireUnused({ board }: WorkContext, name: string): void {
  const [task, ...more] = openTasksIn(board, name);
  if (task) {
    throw new Refusal(
      `${name} has open tasks: “${task.title}” (${task.id})${more.length > 0 ? ` and ${more.length} more` : ''}. Finish or archive them first.`,
      `${name} 还有 ${more.length + 1} 个未结束的任务，例如“${task.title}”。请先完成或归档它们。`,
    );
  }
  const schedule = listSchedules(board).find(({ project }) => project === name);
  if (schedule) {
    throw new Refusal(
      `The schedule “${schedule.name}” (${schedule.id}) works in ${name}. Remove it first, or take it out of the project.`,
      `定时任务“${schedule.name}”在 ${name} 中工作。请先删除它，或把它移出该项目。`,
    );
  }
}

/** Chats are in each agent's own database, where no foreign key reaches. */
function tellChats({ sessions, db }: WorkContext, from: string, to: string | null): void {
  db.afterCommit(() => {
    for (const profile of sessions.existing()) followProject(sessions.of(profile), from, to);
  });
}

function replace(host: WorkContext, old: Project, project: Project): void {
  const { board } = host;
  requireDistinct(host, project, old.name);
  passChecksOn(board, old, project);
  if (project.path !== old.path && isMissing(old)) {
    const [from, to] =
      old.repository && project.repository ? [old.repository, project.repository] : [old.path, project.path];
    relocateTasks(board, from, to);
    relocateSchedules(board, from, to);
  } else if (project.path !== old.path && openTasksIn(board, old.name).length > 0) {
    throw new Refusal(
      `${old.name} has open tasks in ${old.path}, which is still there. Finish or archive them first.`,
      `${old.path} 仍然存在，${old.name} 在其中还有未结束的任务。请先完成或归档它们。`,
    );
  }
  if (project.name !== old.name) {
    renameProject(board, old.name, project.name);
    tellChats(host, old.name, project.name);
  }
  saveProject(board, project);
}

export const projectHandlers: Handlers<typeof projectApi, WorkContext> = {
  'project.list': (host) => listProjects(host.board).map((project) => viewOf(host, project)),
  'project.show': (host, { project }) => viewOf(host, readProject(host.board, project)),
  'project.propose': ({ home }, { path }) => proposeProject(home, path),

  async 'project.add'(host, { path, ...settings }) {
    const place = await locateProject(host.home, path);
    const project = changed(
      { ...BLANK, ...place, name: basename(place.path), createdAt: Date.now() },
      settings,
    );
    requireReviewer(host.profiles, project.reviewer);
    await requireBranch(host, project);
    return () => {
      requireDistinct(host, project);
      saveProject(host.board, project);
      return viewOf(host, project);
    };
  },

  async 'project.edit'(host, { project: name, path, ...changes }) {
    const before = readProject(host.board, name);
    // Looked at afresh, since a plain folder may have become a repository. A missing one can still be edited.
    const isLeftAlone = path === undefined && !existsSync(before.path);
    const place = isLeftAlone ? {} : await locateProject(host.home, path ?? before.path);
    const wanted = changed({ ...before, ...place }, changes);
    requireReviewer(host.profiles, changes.reviewer ?? null);
    if (wanted.branch !== before.branch || wanted.path !== before.path) await requireBranch(host, wanted);
    // A worktree names its repository by its path.
    if (wanted.repository && wanted.repository !== before.repository && isMissing(before))
      await gitOf(host.home, wanted.repository).ask('worktree', 'repair');
    return () => {
      const old = readProject(host.board, name);
      const project = changed({ ...old, ...place }, changes);
      replace(host, old, project);
      return viewOf(host, project);
    };
  },

  'project.remove'(host, { project: name }) {
    const project = viewOf(host, readProject(host.board, name));
    requireUnused(host, name);
    deleteProject(host.board, name);
    tellChats(host, name, null);
    return project;
  },
};
