// Keeps each finished worktree task's merge state true to git.
import { withLock } from '#host/base/utils/lock.ts';
import { findMerge, followedTasks, type MergeRow, queueMerges, saveMerge } from '#host/state/board/merges.ts';
import { openRuns } from '#host/state/board/run-records.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { changedFiles } from '#host/state/changes/changes.ts';
import { recordEvent } from '#host/state/databases/board.ts';
import { findProject, mergeModeOf } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { type Branches, branchesIn, isAncestor, unmergedRange } from '#host/workspaces/git/merged.ts';
import { branchOf, commitWork, type Repository } from '#host/workspaces/git/worktree.ts';
import { phraseOf } from '#shared/refusal.ts';
import { recoverLandings } from './outcomes.ts';
import { inRepository, isLocal, placeOf, withStates } from './places.ts';
import { watchBranches } from './watch.ts';

interface Reading extends Branches {
  repository: Repository;
  /** Whether a commit is in the history of another. Many tasks ask about the same two. */
  descends(from: string, to: string): Promise<boolean>;
}

/** The target of a task whose repository is on no branch. */
export const NO_BRANCH = 'HEAD';

/** The branches that may hold a task's work. The last is the one that it would be merged into now. */
function targetsOf(
  { board }: WorkContext,
  card: TaskRow,
  row: MergeRow | undefined,
  { tips, current }: Branches,
): string[] {
  if (row?.state === 'queued' || row?.state === 'returned') return [row.target];
  const own = card.beganOn !== null && tips.has(card.beganOn) ? card.beganOn : current;
  const wanted = findProject(board, card.project)?.branch ?? own ?? row?.target ?? NO_BRANCH;
  return row && row.target !== wanted && tips.has(row.target) ? [row.target, wanted] : [wanted];
}

/** What has changed in a task's row, by what git says now. */
async function readWork(
  host: WorkContext,
  card: TaskRow,
  row: MergeRow | undefined,
  reading: Reading,
): Promise<Partial<MergeRow> | undefined> {
  const {
    repository: { git },
    tips,
  } = reading;
  const branch = branchOf(card.id);
  const tip = tips.get(branch) ?? row?.tip ?? null;
  const targets = targetsOf(host, card, row, reading);
  const target = targets.at(-1) as string;
  const targetTip = tips.get(target) ?? null;
  if (tip === null)
    return row?.state === 'merged' || row?.state === 'empty' ? undefined : { state: 'empty', target };

  if (row?.tip === tip && row.finishedAt === card.completedAt) {
    const now = tips.get(row.target) ?? null;
    if (row.reverting) return now === row.targetTip ? undefined : { targetTip: now, heldUntil: null };
    const isOver = row.state === 'merged' || row.state === 'empty';
    if (
      now === row.targetTip &&
      (isOver || (target === row.target && (tips.has(branch) || row.state === 'discarded')))
    )
      return undefined;
    if (isOver && now && row.targetTip && (await reading.descends(row.targetTip, now)))
      return { targetTip: now };
  }
  let range = row?.range ?? null;
  for (const name of targets) {
    const commit = tips.get(name);
    if (!commit) continue;
    const left = await unmergedRange(git, commit, tip);
    if (typeof left === 'object') range = left;
    else {
      const hasWork =
        row?.state === 'merged' ||
        (left === 'merged' && (row?.range || changedFiles(host.board, card.id).length > 0));
      return {
        state: hasWork ? 'merged' : 'empty',
        target: name,
        tip,
        targetTip: commit,
        problem: null,
        reverting: false,
        landing: null,
      };
    }
  }
  const wasMerged = row?.state === 'merged';
  // The merge has been taken off the target, and the branch was deleted when it was merged.
  if (wasMerged && !tips.has(branch) && (await git.ask('branch', '--no-track', branch, tip)) === null)
    return { targetTip };
  if (!wasMerged && !tips.has(branch)) return { state: 'discarded', target, targetTip, problem: null };
  const state = !row || wasMerged || row.state === 'empty' ? 'unmerged' : row.state;
  return {
    ...((state !== row?.state || row.tip === null) && { problem: null }),
    state,
    target,
    tip,
    targetTip,
    range,
    heldUntil: null,
    reverting: false,
  };
}

/** Work that has just been finished is unmerged, whatever its earlier work was, and may queue itself. */
function store(
  { board }: WorkContext,
  card: TaskRow,
  row: MergeRow | undefined,
  changes: Partial<MergeRow>,
): void {
  const { id, completedAt } = card;
  if (readTask(board, id).completedAt !== completedAt || findMerge(board, id)?.state !== row?.state) return;
  const isNew = row?.finishedAt !== completedAt;
  const state = changes.state ?? row?.state;
  const isOpen = state !== 'merged' && state !== 'empty';
  board.db.transaction(() => {
    saveMerge(board, id, {
      ...(isNew && { problem: null }),
      ...changes,
      ...(isNew && { finishedAt: completedAt, state: isOpen ? 'unmerged' : state }),
    });
    if (state === 'merged' && row?.state !== 'merged') {
      saveMerge(board, id, { since: Date.now() });
      recordEvent(board, id, 'merged', null, changes.target);
    }
    // The person says where work goes whose branch is gone, or that began on none.
    const isOnCourse = changes.target === (findProject(board, card.project)?.branch ?? card.beganOn);
    const queuesItself = row?.state === 'returned' || (mergeModeOf(board, card) === 'auto' && isOnCourse);
    if (isNew && isOpen && queuesItself && card.status === 'done' && changes.target !== NO_BRANCH)
      queueMerges(board, [id], null);
  });
}

/** Git could not be read. What was known stands, and new work is shown as unmerged, with the reason. */
function noteUnreadable(host: WorkContext, card: TaskRow, error: unknown): void {
  const row = findMerge(host.board, card.id);
  if (row?.finishedAt === card.completedAt || card.completedAt === null) return;
  const target = row?.target ?? findProject(host.board, card.project)?.branch ?? NO_BRANCH;
  const state = card.workspace === null ? 'empty' : 'unmerged';
  store(host, card, row, { state, target, tip: null, problem: { reason: phraseOf(error) } });
}

/** The caller holds the repository's `withStates`. */
export async function followIn(host: WorkContext, repository: Repository, ids: string[]): Promise<void> {
  const { board } = host;
  const cards = ids.map((id) => readTask(board, id)).filter(({ completedAt }) => completedAt !== null);
  await recoverLandings(host, repository, ids);
  const failed = new Set<string>();
  // A task that the person has marked as done may have work that is not committed.
  for (const card of cards.filter(
    ({ id, completedAt }) => findMerge(board, id)?.finishedAt !== completedAt,
  )) {
    await withLock(repository.path, () => commitWork(repository, card)).catch((error: unknown) => {
      failed.add(card.id);
      noteUnreadable(host, card, error);
    });
  }
  const known = new Map<string, Promise<boolean>>();
  const reading: Reading = {
    ...(await branchesIn(repository.git)),
    repository,
    descends(from, to) {
      if (!known.has(from + to)) known.set(from + to, isAncestor(repository.git, from, to));
      return known.get(from + to) as Promise<boolean>;
    },
  };
  for (const card of cards) {
    const row = findMerge(board, card.id);
    const isCurrent = row?.finishedAt === card.completedAt;
    if (failed.has(card.id) || (isCurrent && row.state === 'checking')) continue;
    const changes = await readWork(host, card, row, reading);
    if (changes || !isCurrent) store(host, card, row, changes ?? {});
    const target = changes?.target ?? row?.target;
    if (target) watchBranches(host, repository, target);
  }
}

async function followPlace(host: WorkContext, cards: [TaskRow, ...TaskRow[]]): Promise<void> {
  const ids = cards.map(({ id }) => id);
  // A run that is only ending still has the worktree.
  for (const run of openRuns(host.board))
    if (ids.includes(run.task)) await host.dispatch.jobs.get(run.id)?.done;
  await withStates(host, cards[0], async () => {
    try {
      await inRepository(host, cards[0], (repository) => followIn(host, repository, ids));
    } catch (error) {
      for (const id of ids) noteUnreadable(host, readTask(host.board, id), error);
    }
  });
}

/** Reads git for these tasks, wherever their repositories are. */
export async function follow(host: WorkContext, ids: string[]): Promise<void> {
  const cards = ids
    .map((id) => readTask(host.board, id))
    .filter(({ repository, completedAt }) => repository !== null && completedAt !== null);
  const places = Map.groupBy(cards, (card) => placeOf(host, card));
  const reads = [...places.values()].map((group) => followPlace(host, group as [TaskRow, ...TaskRow[]]));
  for (const read of reads) {
    host.merges.reads.add(read);
    void read.catch(host.fault).finally(() => host.merges.reads.delete(read));
  }
  await Promise.all(reads);
}

/** For a list or a card, which must not wait for another machine. Nothing when there is no git to read. */
export function followLocal(host: WorkContext, only?: string): Promise<void> | undefined {
  const ids = (only ? [only] : followedTasks(host.board)).filter((id) => {
    const card = readTask(host.board, id);
    return card.repository !== null && card.completedAt !== null && isLocal(host, card);
  });
  return ids.length > 0 ? follow(host, ids) : undefined;
}
