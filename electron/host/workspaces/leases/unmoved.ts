// A task's folder is stored with its links followed. An agent that can write above it could put a link there later, and
// so choose what the task's sandbox may write.
import { followLinks } from '#backends/local/follow-links.ts';
import { allTasks } from '#host/state/board/lists.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { backendOf, filesAt } from '#host/workspaces/targets/target.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { isWithin } from '#shared/sandbox.ts';
import { defaultWorkspace } from './choose.ts';

function isInReachOfAgents({ board, profiles }: WorkspacesContext, card: TaskRow, path: string): boolean {
  const folders = [
    ...allTasks(board).map(({ workspace }) => workspace),
    ...profiles.names().map((name) => defaultWorkspace(profiles, name).workspace),
  ];
  return (
    card.createdBy !== PERSON || folders.some((folder) => folder && folder !== path && isWithin(folder, path))
  );
}

/** A link where no agent has worked is the person's, who has moved the folder. */
export function requireUnmoved(host: WorkspacesContext, card: TaskRow): void {
  const path =
    card.workspaceKind === 'scratch' || !card.workspaceFixed ? null : (card.repository ?? card.workspace);
  if (!path || filesAt(backendOf(host.profiles, card.agent)) === 'remote') return;
  const real = followLinks(path);
  if (real === path || !isInReachOfAgents(host, card, path)) return;
  throw new Refusal(
    `${path} has become a link to ${real} since the task was made. Make the task again with the folder that you mean.`,
    `创建任务之后，${path} 变成了指向 ${real} 的链接。请用正确的文件夹重新创建任务。`,
  );
}
