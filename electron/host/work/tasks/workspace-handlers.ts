import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { approvalsUnder } from '#host/state/board/approval.ts';
import { setChecks } from '#host/state/board/checks.ts';
import { mergedInto } from '#host/state/board/merges.ts';
import { isLive, openRuns } from '#host/state/board/run-records.ts';
import { readTask, type TaskRow, updateTask } from '#host/state/board/tasks.ts';
import { branchUndosOf } from '#host/state/changes/branches.ts';
import { lastUndoId } from '#host/state/changes/undos.ts';
import { recordEvent } from '#host/state/databases/board.ts';
import type { WorkContext } from '#host/work/context.ts';
import { redoOnBranch, undoOnBranch } from '#host/workspaces/changes/branch-undo.ts';
import { diffOfTask, hasWorktree, refreshBranch } from '#host/workspaces/changes/branch.ts';
import { type Subject } from '#host/workspaces/changes/diff.ts';
import { redoChanges, type Undoable, undoChanges, undoChoices } from '#host/workspaces/changes/undo.ts';
import { attachFiles, detachFile } from '#host/workspaces/files/attachments.ts';
import { listFiles, previewOf } from '#host/workspaces/files/browse.ts';
import { cleanUp } from '#host/workspaces/files/clean.ts';
import { deliverablesOf } from '#host/workspaces/files/deliverables.ts';
import { type Machine, machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { taskFolder } from '#host/workspaces/layout.ts';
import { newFolderOf, overlaps } from '#host/workspaces/leases/choose.ts';
import { workspaceBackendOf } from '#host/workspaces/targets/target.ts';
import type { workspaceApi } from '#shared/api/workspaces.ts';
import { isFinished } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { choicesOnBranch, heirsOf, onBranch } from './branch-undo.ts';
import { followingFiles } from './checks/follow-files.ts';
import { receiptOf } from './receipt.ts';
import { changingTask, taskOf } from './views.ts';

/** The card, once no run can touch its files or those at `place`. A run that is only ending is waited for. */
async function atRest(
  host: WorkContext,
  id: string,
  place: (card: TaskRow) => string | null,
): Promise<TaskRow> {
  const card = readTask(host.board, id);
  const occupant = { ...card, workspace: place(card) };
  for (const run of openRuns(host.board).filter((it) => it.task === id || overlaps(it, occupant))) {
    if (isLive(host.board, run.id)) {
      throw new Refusal(
        `Task ${run.task} is working in that folder now. Stop it, or wait until it is done.`,
        `任务 ${run.task} 正在该文件夹中工作。请先停止它，或等它完成。`,
      );
    }
    await host.dispatch.jobs.get(run.id)?.done;
  }
  return readTask(host.board, id);
}

const whereKept = <T>(host: WorkContext, card: TaskRow, work: (machine: Machine) => Promise<T>): Promise<T> =>
  onMachine(machineOf(host, workspaceBackendOf(host, card), card.id), work);

export const subjectOf = (id: string): Subject => ({
  id,
  name: { en: `Task ${id}`, zh: `任务 ${id} ` },
  listedIn: `the task’s panel, or run: troupe kanban diff ${id} --stat`,
});

/** The card, for an undo or a redo. */
async function undoable(host: WorkContext, id: string): Promise<TaskRow> {
  const card = await atRest(host, id, ({ workspace }) => workspace);
  const into = mergedInto(host.board, id);
  if (into) {
    throw new Refusal(
      `Task ${id} has been merged into ${into}. Use Revert in its panel, or run: troupe kanban revert ${id}`,
      `任务 ${id} 已合并到 ${into}。请在它的面板中使用“还原”。`,
    );
  }
  for (const heir of hasWorktree(card) ? heirsOf(host, card) : []) await atRest(host, heir.id, () => null);
  return card;
}

function noteUndo({ board }: WorkContext, id: string, what: 'undone' | 'redone', paths: string[]): void {
  if (paths.length > 0) recordEvent(board, id, what, PERSON, paths.slice(0, 20).join(', '));
  updateTask(board, id, {});
}

function inWorkspace<T>(
  host: WorkContext,
  card: TaskRow,
  work: (subject: Undoable) => Promise<T>,
): Promise<T> {
  const { id } = card;
  const place = card.workspace ?? taskFolder(host.home, 'workspaces', id);
  const onDone: Undoable['onDone'] = (what, paths) => noteUndo(host, id, what, paths);
  return whereKept(host, card, (it) => work({ ...subjectOf(id), folder: it.folder(place), place, onDone }));
}

export const workspaceHandlers: Handlers<typeof workspaceApi, WorkContext> = {
  'task.newFolder': (host, { workspace, assignee }) => newFolderOf(host, assignee, workspace),
  async 'task.receipt'(host, { id }) {
    await refreshBranch(host, readTask(host.board, id));
    return receiptOf(host, id);
  },
  'task.setChecks'(host, { id, checks, unsandboxedChecks }) {
    setChecks(host.board, readTask(host.board, id).id, checks, PERSON, unsandboxedChecks);
    recordEvent(host.board, id, 'edited', PERSON, 'checks');
    updateTask(host.board, id, {});
    return taskOf(host, id);
  },

  'task.files': (host, { id }) => listFiles(host, readTask(host.board, id)),
  'task.deliverables': (host, { id }) => deliverablesOf(host, readTask(host.board, id)),
  'task.approvals': ({ board }, { id }) => approvalsUnder(board, id),
  async 'task.preview'(host, { id, area, path, language }) {
    const preview = await previewOf(host, readTask(host.board, id), area, path, language);
    return 'data' in preview ? preview : maskSecrets(host.profiles, preview);
  },
  'task.attach': changingTask((host, { id, paths }) => attachFiles(host, id, paths)),
  'task.detach': changingTask((host, { id, name }) => detachFile(host, id, name)),

  'task.diff': async (host, { id, path }) =>
    maskSecrets(host.profiles, await diffOfTask(host, readTask(host.board, id), subjectOf(id), path)),
  async 'task.undoChoices'(host, { id }) {
    const card = await undoable(host, id);
    return hasWorktree(card)
      ? choicesOnBranch(host, card)
      : inWorkspace(host, card, (it) => undoChoices(host, it));
  },
  async 'task.undo'(host, { id, ...options }) {
    const card = await undoable(host, id);
    if (!hasWorktree(card))
      return inWorkspace(host, card, (it) =>
        followingFiles(host.board, it, () => undoChanges(host, it, options)),
      );
    const result = await onBranch(host, subjectOf(id), card, (it) => undoOnBranch(host, it, options));
    noteUndo(host, id, 'undone', result.undone);
    return result;
  },
  async 'task.redo'(host, { id, ...options }) {
    const card = await undoable(host, id);
    // The first release undid a worktree's files as it does a folder's.
    const isOfFiles = branchUndosOf(host.board, id).length === 0 && lastUndoId(host.board, id) !== undefined;
    if (!hasWorktree(card) || isOfFiles)
      return inWorkspace(host, card, (it) =>
        followingFiles(host.board, it, () => redoChanges(host, it, options)),
      );
    const result = await onBranch(host, subjectOf(id), card, (it) => redoOnBranch(host, it, options));
    noteUndo(host, id, 'redone', result.redone);
    return result;
  },

  async 'task.clean'(host, { id }) {
    const { status } = readTask(host.board, id);
    if (!isFinished({ status })) {
      throw new Refusal(
        `Task ${id} is ${status}, and only a task that is done or archived can be cleaned up.`,
        `只有已完成或已归档的任务才能清理，任务 ${id} 不是。`,
      );
    }
    return { removed: await cleanUp(host, await atRest(host, id, () => null)) };
  },
};
