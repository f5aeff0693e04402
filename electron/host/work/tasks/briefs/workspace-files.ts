// What an agent is told of a task's files.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isClutter } from '#host/base/files/paths.ts';
import { checksOf } from '#host/state/board/checks.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { changedFiles } from '#host/state/changes/changes.ts';
import type { Board } from '#host/state/databases/board.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { firingOf } from '#host/state/schedules/firings.ts';
import { findSchedule } from '#host/state/schedules/schedules.ts';
import type { WorkContext } from '#host/work/context.ts';
import { attachmentsOf } from '#host/workspaces/files/attachments.ts';
import { branchOf } from '#host/workspaces/git/worktree.ts';
import { scheduleFolder } from '#host/workspaces/layout.ts';
import type { WorkspaceLease } from '#host/workspaces/leases/lease.ts';
import { backendOf, filesAt } from '#host/workspaces/targets/target.ts';
import { PERSON } from '#shared/profile.ts';
import { listOf, paragraphs } from '#shared/text.ts';

const MOST_FILES = 100;

/** Shallowest first. */
function filesIn(workspace: string): string[] {
  const files: string[] = [];
  const folders = existsSync(workspace) ? [workspace] : [];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (isClutter(entry.name)) continue;
      (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
      if (files.length === MOST_FILES) return files;
    }
  }
  return files;
}

/** The paths of a task's own files, few enough for a brief: all of a scratch workspace, and elsewhere those it changed. */
export function filesLeftBy(board: Board, { id, workspace, workspaceKind }: TaskRow): string[] {
  if (workspace === null) return [];
  if (workspaceKind === 'scratch') return filesIn(workspace);
  return changedFiles(board, id)
    .filter(({ state }) => state !== 'undone')
    .slice(0, MOST_FILES)
    .map(({ path, kind }) => `${join(workspace, path)}${kind === 'deleted' ? ' (deleted)' : ''}`);
}

const describeSetUp = (command: string | null | undefined): string =>
  `${command ? `Its set-up is run for you before you start: ${command}\n` : ''}Other tasks run beside yours, so give any server the port in $TROUPE_PORT.`;

function describeLastingFolder({ board, home, profiles }: WorkContext, card: TaskRow): string | undefined {
  const schedule = findSchedule(board, firingOf(board, card.id)?.schedule ?? '');
  if (!schedule) return undefined;
  const folder = scheduleFolder(home, schedule.id);
  if (folder === card.workspace)
    return 'Every firing of this schedule has this workspace. Keep in it what the next one needs.';
  if (filesAt(backendOf(profiles, card.agent)) === 'remote') return undefined;
  return `Keep what this schedule's next firing needs in ${folder}`;
}

export function describeSetting(host: WorkContext, card: TaskRow): string {
  const { board, home } = host;
  const checks = checksOf(board, card.id).map(({ command, author, unsandboxed }) =>
    unsandboxed
      ? `${command} (run outside the sandbox)`
      : author === PERSON
        ? command
        : `${command} (from ${author})`,
  );
  // The handoff tells a reviewer of the branch and the checks.
  const isWorker = card.stage === 'work';
  return paragraphs(
    isWorker &&
      card.repository &&
      `The workspace is a git worktree of ${card.repository}, on the branch ${branchOf(card.id)}. What is in it when you finish is committed for you.`,
    card.subfolder &&
      `Your folder is ${card.subfolder} in it: your shell starts there, and the checks run there.`,
    card.repository && card.project && describeSetUp(findProject(board, card.project)?.setup),
    describeLastingFolder(host, card),
    listOf('Attachments', attachmentsOf(home, card.id)),
    isWorker && listOf('These checks are run in the workspace when you finish, and must pass', checks),
  );
}

/** A remote agent knows this machine's folders by the paths of their copies. */
export const asSeenFrom = (lease: WorkspaceLease | undefined, text: string): string =>
  (lease?.copies ?? []).reduce((result, { here, there }) => result.replaceAll(here, () => there), text);
