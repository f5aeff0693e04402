// The life of one batch, from top to bottom: claim what waits, merge it in a trial, check it, and move the target.
import { knownSecrets } from '#host/agents/masking/known.ts';
import { withLock } from '#host/base/utils/lock.ts';
import {
  findMerge,
  followedTasks,
  dueMerges,
  type Landing,
  type MergeRow,
  mergeStateOf,
  returnedParentOf,
  saveMerge,
  wasHandedIn,
} from '#host/state/board/merges.ts';
import { openRuns } from '#host/state/board/run-records.ts';
import { ancestorsOf, readTask, type TaskRow } from '#host/state/board/tasks.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { WorkContext } from '#host/work/context.ts';
import { InTheWay, land } from '#host/workspaces/git/landing.ts';
import { mergeInto, requireScriptsUnchanged, revertIn } from '#host/workspaces/git/merge.ts';
import { isAncestor } from '#host/workspaces/git/merged.ts';
import { objectionsTo } from '#host/workspaces/git/objections.ts';
import { branchOf, commitWork, type Repository } from '#host/workspaces/git/worktree.ts';
import { overlaps } from '#host/workspaces/leases/choose.ts';
import type { MergeProblem } from '#shared/merge.ts';
import { joined, phraseOf, Refusal } from '#shared/refusal.ts';
import { followIn } from './follow.ts';
import { blame, checksFor, type Entry, type Results } from './judge.ts';
import { giveBack, hold, recordLanding } from './outcomes.ts';
import { inRepository, isLocal, placeOf, policyOf, withStates } from './places.ts';
import { sweepTrials, type Trial, withTrial } from './trial.ts';

interface Batch {
  host: WorkContext;
  repository: Repository;
  /** The first task. All share its backend, its policy and its target. */
  card: TaskRow;
  target: string;
  results: Results;
}

const [SHORTEST_HOLD_MS, LONGEST_HOLD_MS] = [1000, 60_000];

const entryOf = ({ board }: WorkContext, row: MergeRow): Entry => ({ row, card: readTask(board, row.task) });

const saveAll = (board: Board, entries: Entry[], changes: Partial<MergeRow>): void =>
  board.db.transaction(() => entries.forEach(({ card }) => saveMerge(board, card.id, changes)));

/** False once the person has discarded or reopened it. */
const isInQueue = ({ board }: WorkContext, { card }: Entry): boolean =>
  ['queued', 'checking'].includes(mergeStateOf(board, card.id)?.state ?? '') &&
  readTask(board, card.id).completedAt === card.completedAt;

/** With `mayPass` they are tried again by themselves: the longer they have waited, the less often. */
function holdAll(host: WorkContext, entries: Entry[], error: unknown, mayPass = false): void {
  const waited = Date.now() - Math.max(...entries.map(({ row }) => row.since));
  const until = Date.now() + Math.round(Math.min(Math.max(waited / 10, SHORTEST_HOLD_MS), LONGEST_HOLD_MS));
  for (const { card } of entries.filter((entry) => isInQueue(host, entry)))
    hold(host.board, card.id, { reason: phraseOf(error) }, mayPass ? until : undefined);
}

/** What is due and can be checked together with `first`, parents before their children. A revert goes alone. */
function batchOf(host: WorkContext, first: Entry): Entry[] {
  const keyOf = ({ card, row }: Entry): string =>
    [placeOf(host, card), policyOf(host, card), row.target, row.reverting && row.task].join();
  const key = keyOf(first);
  const depth = ({ card }: Entry): number => ancestorsOf(host.board, card.id).size;
  return dueMerges(host.board)
    .map((row) => entryOf(host, row))
    .filter((entry) => keyOf(entry) === key)
    .sort((a, b) => depth(a) - depth(b));
}

async function targetTipOf({ repository: { git, path }, target }: Batch): Promise<string> {
  const tip = await git.ask('rev-parse', '--verify', `refs/heads/${target}`);
  if (tip) return tip;
  throw new Refusal(
    `${path} has no branch ${target} to merge into.`,
    `${path} 中没有可合并到的分支 ${target}。`,
  );
}

/** Files that change under a task in the person's checkout would be taken for its work. */
function requireNobodyAtWork({ board }: WorkContext, { path }: Repository): void {
  const run = openRuns(board).find((it) => overlaps(it, { workspace: path, workspaceKind: 'dir' }));
  if (!run) return;
  const { title } = readTask(board, run.task);
  throw new InTheWay(
    `The merge waits, since “${title}” is working in ${path}. It goes on when that has stopped.`,
    `合并正在等待：任务“${title}”正在 ${path} 中工作。它停下后合并会继续。`,
  );
}

/** Moves the target, unless it or a task has changed since the trial. The caller holds `withStates`. */
async function finish(
  { host, repository, target }: Batch,
  entries: Entry[],
  landing: Landing,
): Promise<void> {
  const { board } = host;
  if (!entries.every((entry) => isInQueue(host, entry))) return saveAll(board, entries, { landing: null });
  saveAll(board, entries, { landing });
  try {
    requireNobodyAtWork(host, repository);
    const hasLanded = await withLock(repository.path, () => land(repository, target, landing));
    if (hasLanded) await recordLanding(host, repository, landing);
    else saveAll(board, entries, { landing: null, problem: null });
  } catch (error) {
    holdAll(host, entries, error, error instanceof InTheWay);
  }
}

function conflictOf({ row: { task, target, reverting } }: Entry, paths: string[]): MergeProblem {
  const files = paths.join(', ');
  return {
    reason: reverting
      ? {
          en: `It was not reverted, since later work on ${target} has changed: ${files}.`,
          zh: `未能还原：${target} 上后来的工作改动了：${files}。`,
        }
      : {
          en: `${branchOf(task)} conflicts with ${target} in: ${files}. Nothing was merged.`,
          zh: `${branchOf(task)} 与 ${target} 在这些文件中冲突：${files}。未做任何合并。`,
        },
  };
}

/** Gives a commit for each task that went in. One that conflicts only after others stays for the next batch. */
async function combine(
  { host, repository }: Batch,
  { git }: Trial,
  from: string,
  entries: Entry[],
): Promise<Landing> {
  const landing: Landing = { from, to: from, parts: [] };
  for (const entry of entries) {
    const { card, row } = entry;
    const tip = row.tip as string;
    if (!isInQueue(host, entry) || returnedParentOf(host.board, card.id)) continue;
    // An earlier task has brought its commits along, which the next reading of git will show.
    if (!row.reverting && (await isAncestor(git, tip, landing.to))) continue;
    try {
      if (!row.reverting) await requireScriptsUnchanged(repository.git, from, tip);
      const conflicts = await (row.reverting && row.range
        ? revertIn(git, row.range, card.title)
        : mergeInto(git, tip, card.title));
      if (conflicts.length === 0) {
        const head = await git.must('rev-parse', 'HEAD');
        landing.parts.push({ task: card.id, tip, base: landing.to, head });
        landing.to = head;
      } else if (landing.parts.length === 0 && isInQueue(host, entry))
        giveBack(host, row, conflictOf(entry, conflicts));
    } catch (error) {
      holdAll(host, [entry], error);
    }
  }
  return landing;
}

/** Tests the tasks as one. If that is red, it tests each half, until the task that breaks it stands alone. */
async function mergeTogether(batch: Batch, entries: Entry[]): Promise<void> {
  const { host, card } = batch;
  const from = await targetTipOf(batch);
  const { landing, merged, failures } = await withTrial(host, card, from, async (trial) => {
    const combined = await combine(batch, trial, from, entries);
    const inside = entries.filter((entry) => combined.parts.some(({ task }) => task === entry.card.id));
    return { landing: combined, merged: inside, failures: await trial.check(checksFor(host, inside)) };
  });
  const [only] = merged;
  if (!only) return;
  if (failures.length > 0 && merged.length > 1) {
    const half = Math.ceil(merged.length / 2);
    await mergeTogether(batch, merged.slice(0, half));
    return mergeTogether(batch, merged.slice(half));
  }
  const verdict = failures.length > 0 && (await blame(host, only, from, failures, batch.results));
  if (!verdict || verdict.on === 'nobody')
    return withStates(host, card, () => finish(batch, merged, landing));
  // The person may have mended the target meanwhile.
  if (!isInQueue(host, only) || (await targetTipOf(batch)) !== from) return;
  if (verdict.on === 'work') return giveBack(host, only.row, verdict.problem);
  saveMerge(host.board, only.card.id, { targetTip: from });
  hold(host.board, only.card.id, verdict.problem);
}

/** Work that the person marked as done, or edited later, may hold what no agent could have handed in. */
async function lookOver({ host, repository, target }: Batch, entry: Entry): Promise<void> {
  const { card, row } = entry;
  if (row.reverting || row.landing || wasHandedIn(host.board, card.id, row.tip)) return;
  const objections = await withLock(repository.path, () =>
    objectionsTo(repository, card, `refs/heads/${target}`, knownSecrets(host.profiles)),
  );
  if (objections.length > 0 && isInQueue(host, entry)) giveBack(host, row, { reason: joined(objections) });
}

/** Commits what has been edited in a worktree since, reads git, and takes the tasks that are still to be merged. */
async function claim(batch: Batch, first: Entry): Promise<Entry[]> {
  const { host, repository } = batch;
  const { board } = host;
  for (const entry of batchOf(host, first).filter(({ row }) => !row.landing)) {
    const { card } = entry;
    await withLock(repository.path, () => commitWork(repository, card)).catch((error: unknown) =>
      holdAll(host, [entry], error),
    );
  }
  const wanted = batchOf(host, first).map(({ card }) => card.id);
  await followIn(host, repository, wanted);
  for (const entry of batchOf(host, first)) await lookOver(batch, entry);
  const entries = batchOf(host, first).filter(({ card }) => wanted.includes(card.id));

  // What has passed its checks, and only found the way blocked or Troupe killed, is not checked again.
  const landing = entries.find(({ row }) => row.landing)?.row.landing;
  const passed = entries.filter(({ row }) =>
    landing?.parts.some(({ task, tip }) => task === row.task && tip === row.tip),
  );
  if (landing && passed.length === landing.parts.length) {
    await finish(batch, passed, landing);
    return [];
  }
  saveAll(board, entries, { state: 'checking', landing: null });
  return entries;
}

/** Works the batch that `row` belongs to. Whatever is then neither settled nor held is back in the queue. */
export async function mergeBatch(host: WorkContext, row: MergeRow): Promise<void> {
  const { board } = host;
  const first = entryOf(host, row);
  const { card } = first;
  let entries = [first];
  try {
    entries = batchOf(host, first);
    await inRepository(host, card, async (repository) => {
      const batch: Batch = { host, repository, card, target: row.target, results: new Map() };
      await sweepTrials(host, card, repository);
      entries = await withStates(host, card, () => claim(batch, first));
      if (entries.length > 0) await mergeTogether(batch, entries);
      // A parent's work may have come in with its child's, and what was held may now pass.
      const others = followedTasks(board).filter(
        (id) => placeOf(host, readTask(board, id)) === placeOf(host, card),
      );
      await withStates(host, card, () =>
        followIn(
          host,
          repository,
          others.filter((id) => findMerge(board, id)?.finishedAt === readTask(board, id).completedAt),
        ),
      );
    });
  } catch (error) {
    if (host.leaving) return;
    // Another machine may come back by itself.
    holdAll(host, entries, error, !isLocal(host, card));
  } finally {
    for (const {
      row: { task },
    } of entries)
      if (findMerge(board, task)?.state === 'checking') saveMerge(board, task, { state: 'queued' });
  }
}
