// One run's use of its workspace: the files are put in place before it, and recorded and brought home after it.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { knownSecrets } from '#host/agents/masking/known.ts';
import { withLock } from '#host/base/utils/lock.ts';
import type { RunRef } from '#host/state/board/run-records.ts';
import { readTask, type TaskRow, updateTask } from '#host/state/board/tasks.ts';
import { dropBaseline, isFolderAwaited, unrecordedRun } from '#host/state/changes/baselines.ts';
import { noteHandedIn } from '#host/state/changes/branches.ts';
import { clearGap, gapsOf, noteGap } from '#host/state/changes/changes.ts';
import type { Listing } from '#host/state/changes/entry.ts';
import { recordBranch, targetOfTask } from '#host/workspaces/changes/branch.ts';
import { recoverRecording } from '#host/workspaces/changes/record.ts';
import { openRecorder, type Recorder } from '#host/workspaces/changes/recorder.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { attachmentsOf, taskFiles } from '#host/workspaces/files/attachments.ts';
import type { Folder } from '#host/workspaces/folders/folder.ts';
import { localFolder } from '#host/workspaces/folders/local-folder.ts';
import { localMachine, type Machine, machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { objectionsTo } from '#host/workspaces/git/objections.ts';
import type { Repository } from '#host/workspaces/git/worktree.ts';
import { commitWork, lendGit, openRepository, takeGitBack, tipOf } from '#host/workspaces/git/worktree.ts';
import { recoverMirrors } from '#host/workspaces/sandbox/mirror/sync.ts';
import type { AgentBackend, BackendTarget } from '#host/workspaces/targets/target.ts';
import { backendOf, backendOfRun, filesAt } from '#host/workspaces/targets/target.ts';
import type { Phrase } from '#shared/refusal.ts';
import { notFolder, requirePersistent } from './choose.ts';
import { type Copy, fetchWorkspace, inputsOf, mountsOf, sendInputs, sendWorkspace } from './inputs.ts';
import { enterWorktree, idleRecorder } from './worktree-lease.ts';

const LOST =
  'The sandbox of an earlier run ended before its files were fetched. Check that what you wrote is still there.';

export interface WorkspaceLease {
  target: BackendTarget;
  /** The folders that a remote run knows by another path. */
  copies: Copy[];
  /** What the agent has to be told of the workspace's state. */
  warning: string | undefined;
  recorder: Recorder;
  /** For a worktree. */
  repository?: Repository;
  /** For a worktree: gives it a git folder that a sandbox may write, until the lease is closed. */
  lendGit?: () => ReturnType<typeof lendGit>;
  /** No tool may run before this. It is apart from the opening so that the first model call need not wait for it. */
  beforeTool(): Promise<void>;
  /** The recorded folder, with the work so far brought home. */
  currentFolder(): Promise<Folder>;
  /** Brings the work so far home, and records it. */
  collect(): Promise<void>;
  /** Makes the work safe to hand over: at home, recorded and, in a worktree, committed. Or says why it cannot be. */
  handOver(): Promise<Phrase[]>;
  /** For when the run's processes are dead. It never rejects. */
  close(): Promise<void>;
}

async function enter(
  host: WorkspacesContext,
  machine: Machine,
  backend: AgentBackend | null,
  card: TaskRow,
): Promise<
  Pick<BackendTarget, 'workspace' | 'folder' | 'env'> & { repository?: Repository; warning?: string }
> {
  if (card.workspaceKind === 'scratch')
    return { workspace: (!machine.remote && card.workspace) || (await machine.ownFolder()) };
  if (card.repository !== null) return enterWorktree(host, machine, backend, card);
  const workspace = await machine.resolve(card.workspace as string);
  if (workspace !== card.workspace) updateTask(host.board, card.id, { workspace });
  if (!(await machine.hasFolder(workspace))) {
    // A reviewer that cannot reach the work must not be shown an empty folder in its place.
    if (card.stage === 'review' || !(await machine.hasFolder(posix.dirname(workspace))))
      throw notFolder(workspace);
    await machine.run('mkdir', workspace);
  }
  return { workspace };
}

const isCopied = (machine: Machine, card: TaskRow): boolean =>
  machine.remote && card.workspaceKind === 'scratch';

/** The folder whose changes are recorded: for a remote copy, the original. */
const recordedFolder = ({ home }: WorkspacesContext, machine: Machine, card: TaskRow): Folder =>
  isCopied(machine, card)
    ? localFolder(home, card.workspace as string)
    : machine.folder(card.workspace as string);

/** Fetches and records what a run left when its host died or its machine was out of reach. */
async function salvage(host: WorkspacesContext, run: RunRef): Promise<void> {
  const card = readTask(host.board, run.task);
  await onMachine(machineOf(host, backendOfRun(host, run), card.id), async (machine) => {
    if (isCopied(machine, card)) {
      const copy = { here: card.workspace as string, there: await machine.ownFolder() };
      await fetchWorkspace(host, machine, card.id, copy);
    }
    await recoverRecording(host, card.id, recordedFolder(host, machine, card), isCopied(machine, card));
  });
  clearGap(host.board, card.id, 'unreachable');
}

function giveUp(host: WorkspacesContext, task: string, error: unknown): void {
  host.fault(error);
  noteGap(host.board, task, 'unreachable');
}

/** For a run that an earlier host left open. */
export async function recoverLease(host: WorkspacesContext, task: string): Promise<void> {
  const { repository, workspace } = readTask(host.board, task);
  if (repository && workspace && existsSync(posix.join(workspace, '.git'))) {
    await withLock(repository, async () =>
      takeGitBack(await openRepository(localMachine(host.home, task), repository), task, workspace),
    ).catch(host.fault);
  }
  await recoverMirrors(host).catch(host.fault);
  const run = unrecordedRun(host.board, task);
  if (run) await salvage(host, run).catch((error: unknown) => giveUp(host, task, error));
}

/** Fetches what an earlier run left remotely. If that fails, a run on the same backend must not start and overwrite it. */
async function settleEarlier(
  host: WorkspacesContext,
  task: string,
  backend: AgentBackend | null,
): Promise<void> {
  const earlier = unrecordedRun(host.board, task);
  if (!earlier) return;
  await salvage(host, earlier).catch((error: unknown) => {
    if (isDeepStrictEqual(backendOfRun(host, earlier), backend)) throw error;
    dropBaseline(host.board, task);
  });
}

async function prepareLease(
  host: WorkspacesContext,
  run: RunRef,
  backend: AgentBackend | null,
  machine: Machine,
): Promise<WorkspaceLease> {
  const { repository, warning, ...place } = await enter(
    host,
    machine,
    backend,
    readTask(host.board, run.task),
  );
  const { workspace } = place;
  const card = readTask(host.board, run.task);
  const inputs = filesAt(backend) === 'here' ? [] : inputsOf(host, card);
  const copy = isCopied(machine, card) ? { here: card.workspace as string, there: workspace } : undefined;
  const ownFiles = (): string =>
    machine.remote ? [attachmentsOf(host.home, card.id), taskFiles(host.home, 'briefs', card.id)].join() : '';
  let sent = ownFiles();
  const copies = machine.remote ? await sendInputs(host, machine, inputs) : [];
  let seen: Listing | undefined = copy && (await sendWorkspace(host, machine, copy));

  const settings = host.profiles.settings(run.profile).terminal;
  // A container may read the repository but not change it, since git runs what its settings name.
  const mounts = mountsOf(
    [...inputs.map(({ path }) => path), ...(repository ? [repository.store] : [])],
    workspace,
  );
  const folder = recordedFolder(host, machine, card);
  const recorder = repository
    ? idleRecorder()
    : openRecorder(host, {
        subject: card.id,
        run: run.id,
        folder,
        place: card.workspace as string,
      });

  async function currentFolder(): Promise<Folder> {
    if (copy) seen = await recorder.during(() => fetchWorkspace(host, machine, card.id, copy, seen));
    return folder;
  }

  const collect = (): Promise<void> =>
    repository
      ? withLock(repository.path, () => recordBranch(host, repository, card))
      : currentFolder().then(() => recorder.collect());

  return {
    target: { profile: run.profile, settings, ...place, mounts, work: card.id },
    warning: warning ?? (gapsOf(host.board, card.id).includes('lost') ? LOST : undefined),
    copies: copy ? [copy, ...copies] : copies,
    recorder,
    repository,
    lendGit: repository && (() => withLock(repository.path, () => lendGit(repository, card.id, workspace))),
    async beforeTool() {
      await recorder.ready;
      if (sent === ownFiles()) return;
      sent = ownFiles();
      await withLock(workspace, () => sendInputs(host, machine, inputs));
    },
    currentFolder,
    collect,
    async handOver() {
      await collect();
      if (!repository) return [];
      return withLock(repository.path, async () => {
        const into = targetOfTask(host.board, card);
        const objections = await objectionsTo(repository, card, into, knownSecrets(host.profiles));
        if (objections.length > 0) return objections;
        await commitWork(repository, readTask(host.board, card.id));
        noteHandedIn(host.board, run.id, (await tipOf(repository, card.id)) as string);
        return [];
      });
    },
    async close() {
      let isRecorded = true;
      await collect()
        .catch((error: unknown) => {
          isRecorded = false;
          giveUp(host, card.id, error);
        })
        .catch(host.fault);
      await recorder.close({ isRecorded, isAwaited: isFolderAwaited(host.board, card.id) }).catch(host.fault);
      if (repository)
        await withLock(repository.path, () => takeGitBack(repository, card.id, workspace)).catch(host.fault);
      await machine.close().catch(host.fault);
    },
  };
}

export async function openLease(host: WorkspacesContext, run: RunRef): Promise<WorkspaceLease> {
  const backend = backendOf(host.profiles, run.profile);
  await settleEarlier(host, run.task, backend);
  if (readTask(host.board, run.task).workspaceKind !== 'scratch') requirePersistent(backend);
  const machine = machineOf(host, backend, run.task);
  try {
    return await prepareLease(host, run, backend, machine);
  } catch (error) {
    await machine.close().catch(host.fault);
    throw error;
  }
}
