// A lead or a chat reads the project's own folder, where the originals of the `.env` files that worktrees get lie.
import type { ToolGate } from '#host/runs/context.ts';
import { projectOfRun } from '#host/runs/project.ts';
import { rootOf, type Run } from '#host/runs/run.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { localMachine } from '#host/workspaces/folders/machine.ts';
import { maskOriginals } from '#host/workspaces/git/copy-ignored.ts';
import { openRepository } from '#host/workspaces/git/worktree.ts';
import { under } from '#shared/sandbox.ts';

const masking = new WeakMap<Run, Promise<void>>();

/** Before a run's first call. One in a worktree has had its copies masked. */
export const maskProjectFirst: ToolGate = async ({ host, run }) => {
  const root = rootOf(run);
  if (root.owner.claim?.lease.repository) return undefined;
  async function mask(): Promise<void> {
    const project = findProject(host.board, projectOfRun(host, root));
    if (!project?.repository) return;
    // A repository that has gone, or that Troupe refuses, gives no worktree either.
    const repository = await openRepository(localMachine(host.home, 'project'), project.repository).catch(
      () => null,
    );
    const subfolder = under(project.repository, project.path) || null;
    if (repository) await maskOriginals(host.profiles, repository, { patterns: project.copy, subfolder });
  }
  if (!masking.has(root)) masking.set(root, mask().catch(host.fault));
  await masking.get(root);
  return undefined;
};
