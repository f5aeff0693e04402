// One run's stay in its workspace: the files are put in place before it, and recorded and brought home after it.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Mount } from '#shared/backend.ts';
import type { Board } from '../board/board.ts';
import { type Card, parentsOf, readCard, updateCard } from '../board/cards.ts';
import type { RunRef } from '../board/run-records.ts';
import { notFolder, requireLasting } from '../board/workspace.ts';
import { clearGap, gapsOf, noteGap } from '../changes/changes.ts';
import { dropBaseline, recordChanges, takeBaseline, unrecordedRun } from '../changes/record.ts';
import type { Host } from '../host.ts';
import { inTurn } from '../in-turn.ts';
import { attachmentsOf } from './attachments.ts';
import { type Copy, fetchWorkspace, sendInputs, sendWorkspace } from './far-copy.ts';
import type { Folder, Listing } from './folder.ts';
import { inputsOf, mountsOf } from './inputs.ts';
import { localFolder } from './local-folder.ts';
import { type Machine, machineOf, onMachine } from './machine.ts';
import { filesAt, type Station, stationOf, stationOfRun } from './station.ts';
import { commitWork, ensureWorktree, openRepository, type Repository } from './worktree.ts';

const LOST =
  'The sandbox of an earlier run ended before its files were fetched. Check that what you wrote is still there.';

export interface Stay {
  /** The workspace's path on the run's backend. */
  workspace: string;
  mounts: Mount[];
  /** The folders that a far run knows by another path. */
  copies: Copy[];
  /** What the agent has to be told of the workspace's state. */
  warning: string | undefined;
  /** The artifacts that were confirmed when the agent last said that it had finished. */
  artifacts: string[];
  /** No tool may run before this. It is apart from the opening so that the first model call need not wait for it. */
  beforeTool(): Promise<void>;
  /** Brings the work so far home, and records it. */
  collect(): Promise<void>;
  /** Makes the work safe to hand over: at home, recorded and, in a worktree, committed. */
  handOver(): Promise<void>;
  /** For when the run's processes are dead. It never rejects. */
  close(): Promise<void>;
}

/** The nearest tasks above a card that worked in the same repository. */
const basesOf = (board: Board, id: string, repository: string): Card[] =>
  parentsOf(board, id)
    .map((parent) => readCard(board, parent))
    .flatMap((parent) =>
      parent.repository === repository ? [parent] : basesOf(board, parent.id, repository),
    );

async function enter(
  { board }: Host,
  machine: Machine,
  card: Card,
): Promise<{ workspace: string; repository?: Repository; warning?: string }> {
  if (card.workspaceKind === 'scratch') return { workspace: await machine.ownFolder() };
  if (card.repository === null) {
    const workspace = await machine.resolve(card.workspace as string);
    if (workspace !== card.workspace) updateCard(board, card.id, { workspace });
    if (!(await machine.hasFolder(workspace))) {
      // A reviewer that cannot reach the work must not be shown an empty folder in its place.
      if (card.stage === 'review' || !(await machine.hasFolder(posix.dirname(workspace))))
        throw notFolder(workspace);
      await machine.run('mkdir', workspace);
    }
    return { workspace };
  }
  const repository = await openRepository(machine, card.repository);
  const workspace = card.workspace ?? (await machine.ownFolder());
  const bases = basesOf(board, card.id, card.repository);
  const warning = await inTurn(card.repository, () => ensureWorktree(repository, card, workspace, bases));
  if (card.workspace === null) updateCard(board, card.id, { workspace });
  return { workspace, repository, warning };
}

const isCopied = (machine: Machine, card: Card): boolean => machine.far && card.workspaceKind === 'scratch';

/** The folder whose changes are recorded: for a copy afar, the original. */
const recordedFolder = ({ home }: Host, machine: Machine, card: Card): Folder =>
  isCopied(machine, card)
    ? localFolder(home, card.workspace as string)
    : machine.folder(card.workspace as string);

/** Fetches and records what a run left when its host died or its machine was out of reach. */
async function salvage(host: Host, run: RunRef): Promise<void> {
  const card = readCard(host.board, run.task);
  await onMachine(machineOf(host, stationOfRun(host, run), card.id), async (machine) => {
    if (isCopied(machine, card)) {
      const copy = { here: card.workspace as string, there: await machine.ownFolder() };
      await fetchWorkspace(host, machine, card.id, copy);
    }
    await recordChanges(host, run, recordedFolder(host, machine, card));
  });
  dropBaseline(host.board, run.id);
  clearGap(host.board, card.id, 'unreachable');
}

function giveUp(host: Host, task: string, error: unknown): void {
  host.fault(error);
  noteGap(host.board, task, 'unreachable');
}

/** For a run that an earlier host left open. */
export async function recoverStay(host: Host, task: string): Promise<void> {
  const run = unrecordedRun(host.board, task);
  if (run) await salvage(host, run).catch((error: unknown) => giveUp(host, task, error));
}

/** An agent does not start afresh over work of its own that is still afar. Another may, or itself on another machine. */
async function settleEarlier(host: Host, task: string, station: Station): Promise<void> {
  const earlier = unrecordedRun(host.board, task);
  if (!earlier) return;
  await salvage(host, earlier).catch((error: unknown) => {
    if (isDeepStrictEqual(stationOfRun(host, earlier), station)) throw error;
    dropBaseline(host.board, earlier.id);
  });
}

async function settleIn(host: Host, run: RunRef, station: Station, machine: Machine): Promise<Stay> {
  const { workspace, repository, warning } = await enter(host, machine, readCard(host.board, run.task));
  const card = readCard(host.board, run.task);
  const inputs = filesAt(station) === 'here' ? [] : inputsOf(host, card);
  const copy = isCopied(machine, card) ? { here: card.workspace as string, there: workspace } : undefined;
  const attachments = (): string => (machine.far ? attachmentsOf(host.home, card.id).join() : '');
  let sent = attachments();
  const copies = machine.far ? await sendInputs(host, machine, inputs) : [];
  let seen: Listing | undefined = copy && (await sendWorkspace(host, machine, copy));

  const folder = recordedFolder(host, machine, card);
  const baseline = inTurn(card.workspace as string, () => takeBaseline(host, run, folder));
  // Whoever needs the baseline hears of its failure.
  baseline.catch(() => {});

  async function collect(): Promise<void> {
    await baseline;
    if (copy) seen = await fetchWorkspace(host, machine, card.id, copy, seen);
    await recordChanges(host, run, folder);
  }

  return {
    workspace,
    warning: warning ?? (gapsOf(host.board, card.id).includes('lost') ? LOST : undefined),
    artifacts: [],
    copies: copy ? [copy, ...copies] : copies,
    // A container may read the repository but not change it, since git runs what its settings name.
    mounts: mountsOf(
      [...inputs.map(({ path }) => path), ...(repository ? [repository.store] : [])],
      workspace,
    ),
    async beforeTool() {
      await baseline;
      if (sent === attachments()) return;
      sent = attachments();
      await inTurn(workspace, () => sendInputs(host, machine, inputs));
    },
    collect,
    async handOver() {
      await collect();
      if (repository)
        await inTurn(repository.path, () => commitWork(repository, readCard(host.board, card.id)));
    },
    async close() {
      await collect()
        .then(() => dropBaseline(host.board, run.id))
        .catch((error: unknown) => giveUp(host, card.id, error))
        .catch(host.fault);
      await machine.close().catch(host.fault);
    },
  };
}

export async function openStay(host: Host, run: RunRef): Promise<Stay> {
  const station = stationOf(host.profiles, run.profile);
  await settleEarlier(host, run.task, station);
  if (readCard(host.board, run.task).workspaceKind !== 'scratch') requireLasting(station);
  const machine = machineOf(host, station, run.task);
  try {
    return await settleIn(host, run, station, machine);
  } catch (error) {
    await machine.close().catch(host.fault);
    throw error;
  }
}
