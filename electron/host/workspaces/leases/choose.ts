// Where a task does its work.
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute, posix, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expandHome } from '#backends/local/expand-home.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import type { TaskRow, Workspace } from '#host/state/board/tasks.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { machineOf, onMachine, runLocally } from '#host/workspaces/folders/machine.ts';
import { placeInRepository } from '#host/workspaces/git/worktree.ts';
import { REMOTE_ROOT, taskFolder } from '#host/workspaces/layout.ts';
import { notAbsolute } from '#host/workspaces/projects/propose.ts';
import {
  type AgentBackend,
  backendOf,
  configuredFolder,
  filesAt,
  isEphemeral,
  workspaceBackendOf,
} from '#host/workspaces/targets/target.ts';
import { Refusal } from '#shared/refusal.ts';
import type { WorkspaceKind } from '#shared/workspace.ts';

const isRemoteAgent = (profiles: Profiles, profile: string | null): boolean =>
  filesAt(backendOf(profiles, profile)) === 'remote';

export function defaultWorkspace(profiles: Profiles, assignee: string | null): Workspace {
  const backend = backendOf(profiles, assignee);
  const path = backend && !isEphemeral(backend) ? configuredFolder(profiles, backend) : undefined;
  const workspace = path && !isRemoteAgent(profiles, assignee) ? realPath(path) : (path ?? null);
  return { workspaceKind: path ? 'dir' : 'scratch', workspace, workspaceFixed: 0, repository: null };
}

export const notFolder = (path: string): Refusal =>
  new Refusal(
    `${path} is not a folder. Check the path, or make the folder first.`,
    `${path} 不是文件夹。请检查路径，或先创建该文件夹。`,
  );

/** For any workspace but a scratch one, which alone comes home. */
export function requirePersistent(backend: AgentBackend | null): void {
  if (!backend || !isEphemeral(backend)) return;
  throw new Refusal(
    `The sandbox of ${backend.profile} is thrown away when it goes idle, and work in a folder there would be lost with it. Use a scratch workspace, or another agent.`,
    `${backend.profile} 的沙盒空闲后会被销毁，其中文件夹里的成果也会随之丢失。请改用临时工作区，或另选智能体。`,
  );
}

/** A folder that is missing is made at the first run, but not a whole path of them, which is more likely a typo. */
function folderAt(path: string): string {
  const nearest =
    statSync(path, { throwIfNoEntry: false }) ?? statSync(dirname(path), { throwIfNoEntry: false });
  if (!nearest?.isDirectory()) throw notFolder(path);
  return realPath(path);
}

/** Reads `scratch`, or `dir:`, `shared:` or `worktree:` and a path. A remote path is looked at when the task starts. */
export function parseWorkspace(profiles: Profiles, assignee: string | null, text: string): Workspace {
  const fixed = { workspace: null, repository: null, workspaceFixed: 1 } as const;
  if (text === 'scratch') return { ...fixed, workspaceKind: 'scratch' };
  const [, kind, typed = ''] = /^(dir|shared|worktree):(.+)$/s.exec(text) ?? [];
  const remote = isRemoteAgent(profiles, assignee);
  // A space around a path is a slip, unless a folder has that very name.
  const written = !remote && existsSync(expandHome(typed)) ? typed : typed.trim();
  if (!kind) {
    throw new Refusal(
      `"${text}" is not a workspace. Use scratch, or dir:, shared: or worktree: followed by an absolute path.`,
      `“${text}”不是有效的工作区。请使用 scratch，或在 dir:、shared:、worktree: 后写绝对路径。`,
    );
  }
  if (!(remote ? /^~?\//.test(written) : isAbsolute(expandHome(written)))) throw notAbsolute(written);
  requirePersistent(backendOf(profiles, assignee));
  const workspaceKind = kind as WorkspaceKind;
  const path = remote ? posix.join(written, '.') : resolve(expandHome(written));
  return kind === 'worktree'
    ? { ...fixed, workspaceKind, repository: path }
    : { ...fixed, workspaceKind, workspace: remote ? path : folderAt(path) };
}

/** The folder that a workspace names, if it is not there yet. A machine that does not answer is left for the run to report. */
export async function newFolderOf(
  host: WorkspacesContext,
  assignee: string | null,
  text: string,
): Promise<string | null> {
  const { workspace: path } = parseWorkspace(host.profiles, assignee, text);
  if (path === null) return null;
  const isThere = await onMachine(
    machineOf(host, backendOf(host.profiles, assignee), 'new-folder'),
    async (machine) => machine.hasFolder(await machine.resolve(path)),
  ).catch(() => true);
  return isThere ? null : path;
}

/** Makes the folder that is on this machine. A worktree, and a remote folder, are made once the run has begun. */
export function makeWorkspace(profiles: Profiles, card: TaskRow): string | null {
  const { id, workspace, workspaceKind: kind, agent, stage } = card;

  if (kind === 'worktree' || (kind !== 'scratch' && (stage === 'review' || isRemoteAgent(profiles, agent))))
    return workspace;
  const path = workspace ?? taskFolder(profiles.home, 'workspaces', id);
  mkdirSync(path, { recursive: true });
  return path;
}

/** Where a terminal for the task opens, on its assignee's backend. */
export function terminalFolder(profiles: Profiles, card: TaskRow): string {
  const isCopied = card.workspaceKind === 'scratch' && isRemoteAgent(profiles, card.assignee);
  if (isCopied) return `${REMOTE_ROOT}/${card.id}`;
  const folder = makeWorkspace(profiles, { ...card, agent: card.assignee }) ?? (card.repository as string);
  // The shell would start in the person's home folder.
  if (card.workspaceKind === 'worktree' && !isRemoteAgent(profiles, card.assignee) && !existsSync(folder)) {
    throw new Refusal(
      `This task's folder has been removed, as happens after a merge. Its project is in ${card.repository}.`,
      `这个任务的文件夹已被删除（合并后会自动删除）。它的项目位于 ${card.repository}。`,
    );
  }
  return card.subfolder ? posix.join(folder, card.subfolder) : folder;
}

type Occupant = Pick<TaskRow, 'workspace' | 'workspaceKind'>;

/** Whether two tasks would work on the same files. Troupe's own folders are no part of a `dir:` above them. */
export function overlaps(a: Occupant, b: Occupant): boolean {
  if (a.workspace === null || b.workspace === null) return false;
  if (a.workspace === b.workspace) return true;
  if (![a, b].every(({ workspaceKind }) => workspaceKind === 'dir' || workspaceKind === 'shared'))
    return false;
  return (pathWithin(a.workspace, b.workspace) ?? pathWithin(b.workspace, a.workspace)) !== null;
}

/** The workspace that somebody has written, or else the assignee's own. A worktree's repository is looked up in git. */
export async function chooseWorkspace(
  profiles: Profiles,
  assignee: string | null,
  text: string | undefined,
): Promise<Workspace> {
  if (text === undefined) return defaultWorkspace(profiles, assignee);
  const chosen = parseWorkspace(profiles, assignee, text);
  if (chosen.repository === null || isRemoteAgent(profiles, assignee)) return chosen;
  const { root, subfolder } = await placeInRepository(runLocally(profiles.home), chosen.repository);
  return { ...chosen, repository: resolve(root), subfolder };
}

/** Whether `agent` would find the card's workspace where it is now, or have it sent. */
export function isOnSameMachine(host: WorkspacesContext, card: TaskRow, agent: string): boolean {
  if (card.workspaceKind === 'scratch') return true;
  const [from, to] = [workspaceBackendOf(host, card), backendOf(host.profiles, agent)].map(
    (it) => filesAt(it) === 'remote' && it?.settings,
  );
  return isDeepStrictEqual(from, to);
}

/**
 * A scratch workspace travels with its task, but a folder or a repository has to be where the new agent works.
 * There is a promise to wait for only when that is another machine.
 */
export function requireReachable(
  host: WorkspacesContext,
  card: TaskRow,
  agent: string | null,
): Promise<void> | undefined {
  const path = card.workspace ?? card.repository;
  if (card.workspaceKind === 'scratch' || !card.workspaceFixed || path === null || agent === null)
    return undefined;
  const backend = backendOf(host.profiles, agent);
  requirePersistent(backend);
  if (isOnSameMachine(host, card, agent)) return undefined;
  return onMachine(machineOf(host, backend, card.id), async (machine) => {
    if (await machine.hasFolder(await machine.resolve(path))) return;
    throw new Refusal(
      `${agent} works on a machine that has no folder ${path}. Choose an agent that can reach it.`,
      `${agent} 所在的机器上没有文件夹 ${path}。请选择能访问它的智能体。`,
    );
  });
}
