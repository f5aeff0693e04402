// Which checks a batch has to pass, and whose fault it is when a task's work fails them.
import { checksOf } from '#host/state/board/checks.ts';
import { mergedSince, type MergeRow } from '#host/state/board/merges.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import { ancestorsOf, readTask, type TaskRow } from '#host/state/board/tasks.ts';
import type { Board } from '#host/state/databases/board.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { failedCheck } from '#host/work/tasks/checks/judge.ts';
import { failedSetUp } from '#host/work/tasks/set-up/set-up-run.ts';
import type { MergeProblem } from '#shared/merge.ts';
import { PERSON } from '#shared/profile.ts';
import { joined, type Phrase } from '#shared/refusal.ts';
import { policyOf } from './places.ts';
import { type Failure, type MergeCheck, withTrial } from './trial.ts';

/** A task in the queue. */
export interface Entry {
  card: TaskRow;
  row: MergeRow;
}

/** A check that an agent wrote counts once it has been let run in that task, and never leaves the sandbox here. */
const checksOfTask = (board: Board, card: TaskRow, of: MergeCheck['of']): MergeCheck[] =>
  checksOf(board, card.id)
    .filter(({ author, result }) => author === PERSON || result)
    .map(({ command, author, unsandboxed }) => ({
      command,
      unsandboxed: unsandboxed && author === PERSON,
      of,
      card,
    }));

/** Tasks that were merged while this one was under way. It was written without them, and must not break them. */
function mergedBeside(host: WorkContext, { card, row }: Entry): TaskRow[] {
  const { board } = host;
  const ancestors = ancestorsOf(board, card.id);
  const began = runsOf(board, card.id)[0]?.startedAt ?? card.createdAt;
  return mergedSince(board, card.repository as string, row.target, began)
    .map(({ task }) => readTask(board, task))
    .filter((other) => !ancestors.has(other.id) && policyOf(host, other) === policyOf(host, card));
}

/** Each command once. A revert takes its task's work away, so that task's own checks do not count. */
export function checksFor(host: WorkContext, entries: Entry[]): MergeCheck[] {
  const { board } = host;
  const merging = entries.filter(({ row }) => !row.reverting);
  const all = [
    ...entries.flatMap(({ card }) => {
      const { checks = [], unsandboxedChecks = [] } = findProject(board, card.project) ?? {};
      return checks.map((command): MergeCheck => ({
        command,
        unsandboxed: unsandboxedChecks.includes(command),
        of: 'project',
        card,
      }));
    }),
    ...merging.flatMap(({ card }) => checksOfTask(board, card, 'task')),
    ...merging
      .flatMap((entry) => mergedBeside(host, entry))
      .flatMap((card) => checksOfTask(board, card, 'earlier')),
  ];
  return [...Map.groupBy(all, ({ command }) => command).values()].map(([first]) => first as MergeCheck);
}

function problemOf(opening: Phrase, failures: Failure[]): MergeProblem {
  const causes = failures.map((failure): Phrase => {
    const { en, zh } = failure.of === 'set-up' ? failedSetUp(failure) : failedCheck(failure);
    const { title } = failure.card;
    if (failure.of !== 'earlier') return { en, zh };
    return {
      en: `${en} It belongs to “${title}”, which was merged first.`,
      zh: `${zh}它属于先合并的任务“${title}”。`,
    };
  });
  return {
    reason: joined([opening, ...causes]),
    output:
      failures
        .map(({ result }) => result?.output)
        .filter(Boolean)
        .join('\n\n') || undefined,
  };
}

/** What each command gave at each commit, for as long as one batch is being split. Null is a pass. */
export type Results = Map<string, Failure | null>;

async function failingAt(
  host: WorkContext,
  card: TaskRow,
  commit: string,
  checks: MergeCheck[],
  results: Results,
): Promise<Failure[]> {
  const unknown = checks.filter(({ command }) => !results.has(commit + command));
  if (unknown.length > 0) {
    const failures = await withTrial(host, card, commit, (trial) => trial.check(unknown));
    for (const { command } of unknown)
      results.set(
        commit + command,
        failures.find((it) => it.command === command || it.of === 'set-up') ?? null,
      );
  }
  return checks.flatMap((check) => {
    const failure = results.get(commit + check.command);
    return failure ? (failure.of === 'set-up' ? failure : { ...check, result: failure.result }) : [];
  });
}

export type Blame = { on: 'target' | 'work'; problem: MergeProblem } | { on: 'nobody' };

/** Runs the checks that failed on the target alone, to tell what the work has broken from what was broken already. */
export async function blame(
  host: WorkContext,
  { card, row }: Entry,
  targetTip: string,
  failures: Failure[],
  results: Results,
): Promise<Blame> {
  const { target, range, reverting } = row;
  const alone = await failingAt(host, card, targetTip, failures, results);
  const isAmong = (list: Failure[], { command }: Failure): boolean =>
    list.some((it) => it.command === command);
  // A task's own check that failed where the task began too is one that needs its work.
  const own = alone.filter(({ of }) => of === 'task');
  const needWork = await failingAt(host, card, range?.base ?? targetTip, own, results);
  const red = alone.filter((failure) => failure.of !== 'earlier' && !isAmong(needWork, failure));
  if (red.length > 0) {
    const opening = {
      en: `${target} fails its checks by itself, so the queue waits until that is mended.`,
      zh: `${target} 本身就无法通过检查，队列会等到它修好为止。`,
    };
    return { on: 'target', problem: problemOf(opening, red) };
  }
  // A merged task's check that the target has since outgrown says nothing about this work.
  const broken = failures.filter((failure) => failure.of !== 'earlier' || !isAmong(alone, failure));
  if (broken.length === 0) return { on: 'nobody' };
  const opening = reverting
    ? {
        en: `It was not reverted, since ${target} fails without it.`,
        zh: `未能还原：去掉这项工作后 ${target} 无法通过检查。`,
      }
    : {
        en: `The work fails together with ${target}, and was not merged.`,
        zh: `这项工作与 ${target} 合在一起无法通过检查，未被合并。`,
      };
  return { on: 'work', problem: problemOf(opening, broken) };
}
