// A worktree in reserve is handed to a task where it lies, since what a set-up installs often knows its own path.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type TaskRow, updateTask } from '#host/state/board/tasks.ts';
import { dropReserve, listReserves } from '#host/state/changes/worktrees.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { taskFolder } from '#host/workspaces/layout.ts';
import { sandboxModeOf } from '#host/workspaces/sandbox/confine.ts';
import { type AgentBackend, filesAt } from '#host/workspaces/targets/target.ts';

/** Equal for agents for whom a set-up would do the same. */
export function policyOf({ profiles }: WorkspacesContext, backend: AgentBackend): string {
  const { profile, settings } = backend;
  // Secrets, and paths that are not absolute, are each agent's own.
  const isPersonal =
    settings.env_passthrough.length > 0 ||
    JSON.stringify(settings).includes('${') ||
    [...settings.writable, ...settings.readable].some((path) => !/^[~/]/.test(path));
  return hash('sha256', JSON.stringify([settings, sandboxModeOf(profiles, backend), isPersonal && profile]));
}

export const reserveFolder = (home: string, name: string): string => taskFolder(home, 'workspaces', name);

/** Makes its project's reserve the workspace of a task that has none yet, and returns that. */
export function takeReserve(
  host: WorkspacesContext,
  card: TaskRow,
  backend: AgentBackend | null,
): string | undefined {
  if (!backend || filesAt(backend) !== 'here' || card.project === null) return undefined;
  const policy = policyOf(host, backend);
  const reserve = listReserves(host.board).find(
    (it) => it.project === card.project && it.repository === card.repository && it.policy === policy,
  );
  const workspace = reserve && reserveFolder(host.home, reserve.name);
  if (!reserve || !workspace || !existsSync(workspace)) return undefined;
  host.db.transaction(() => {
    dropReserve(host.board, reserve.name);
    updateTask(host.board, card.id, { workspace });
  });
  return workspace;
}
