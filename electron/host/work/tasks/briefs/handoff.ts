// What an agent is told of another agent's work: the result of a finished task, or an earlier attempt at its own.
import { openTodos } from '#host/capabilities/todo/todos.ts';
import { approvalOf } from '#host/state/board/approval.ts';
import { checksOf, verdictOf } from '#host/state/board/checks.ts';
import { mergedInto } from '#host/state/board/merges.ts';
import { lastHandIn } from '#host/state/board/run-records.ts';
import { eventsOf, type TaskRow } from '#host/state/board/tasks.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import type { WorkContext } from '#host/work/context.ts';
import { branchOf } from '#host/workspaces/git/worktree.ts';
import type { TaskRun } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import type { ToolCall } from '#shared/session.ts';
import { listOf, paragraphs } from '#shared/text.ts';
import { toolDeclarations } from '#shared/tools/index.ts';
import type { Verdict } from '#shared/workspace.ts';
import { filesLeftBy } from './workspace-files.ts';

function describeVerdict(board: Board, card: TaskRow): string | undefined {
  const approval = approvalOf(board, card);
  if (!approval) return card.completedAt === null ? undefined : 'Nobody reviewed it.';
  const by = approval.by === PERSON ? 'the person' : approval.by;
  return approval.note ? `Approved by ${by}, who says: ${approval.note}` : `Approved by ${by}.`;
}

const CHECKED: Record<Verdict, string> = {
  passed: 'Troupe ran these checks, and they passed',
  failed: 'Troupe ran these checks, and not all passed',
  unchecked: 'These checks have not passed on the files as they are now',
};

function describeChecks(board: Board, task: string): ReturnType<typeof listOf> {
  const verdict = verdictOf(board, task);
  const lines = checksOf(board, task).map(({ command, result }) =>
    verdict === 'failed' && result && result.exitCode !== 0 ? `${command} (failed)` : command,
  );
  return listOf(CHECKED[verdict], lines);
}

function describePlace(card: TaskRow, into: string | null): string {
  if (into) return `Its work is merged into ${into} of ${card.repository}.`;
  return paragraphs(
    card.workspace && `Its workspace: ${card.workspace}`,
    card.workspace &&
      card.repository &&
      `Its work is on the branch ${branchOf(card.id)} of ${card.repository}, not yet merged.`,
  );
}

/** The agent's own words, and then what Troupe and the reviewer found. */
export function describeHandoff(
  board: Board,
  card: TaskRow,
  title = `Handoff from ${card.id}: ${card.title}`,
): string {
  const run = lastHandIn(board, card.id);
  const into = mergedInto(board, card.id);
  // A merged task's worktree may have been removed, so its files are named as they are in the repository.
  const left = filesLeftBy(board, into ? { ...card, workspace: '.' } : card);
  const files = new Set([...(run?.artifacts ?? []), ...left]);
  return paragraphs(
    `## ${title} (${card.assignee ?? 'the person'})`,
    card.summary ?? 'It was marked done with no summary.',
    run?.metadata && `Metadata: ${JSON.stringify(run.metadata)}`,
    describeVerdict(board, card),
    describeChecks(board, card.id),
    describePlace(card, into),
    listOf('Its files', [...files]),
  );
}

const MOST_STEPS = 40;

const stepsIn = (conversation: Conversation): ToolCall[] =>
  readMessages(conversation)
    .flatMap((message) => (message.role === 'assistant' ? message.calls : []))
    .filter(({ name, startedAt }) => toolDeclarations.get(name)?.inHandoff && startedAt !== null);

const describeStep = ({ name, subject, result }: ToolCall): string =>
  `${name}: ${subject}${result?.isError ? ' (failed or was cut short)' : ''}`;

/** Made from what Troupe saw the other agent do, and from nothing that it said, where its persona and memory would show. */
export function describeAttempt(host: WorkContext, card: TaskRow, run: TaskRun): string {
  const { profile, session } = run;
  const record = host.sessions.readAnywhere(profile, session, (conversation) => ({
    steps: stepsIn(conversation),
    todos: openTodos(conversation),
  }));
  const { steps = [], todos = [] } = record ?? {};
  const notes = eventsOf(host.board, card.id).flatMap(({ kind, actor, detail }) =>
    kind === 'heartbeat' && actor === profile && detail ? [detail] : [],
  );
  return paragraphs(
    `## Earlier attempt by ${profile} (${run.outcome})`,
    'Its work is still in the workspace. Go on from there.',
    run.summary,
    run.error,
    listOf('Its progress notes', notes.slice(-MOST_STEPS)),
    listOf(
      steps.length > MOST_STEPS ? `The last of its ${steps.length} steps` : 'Its steps',
      steps.slice(-MOST_STEPS).map(describeStep),
    ),
    !record &&
      'The record of its steps is gone. Look at the workspace before you repeat anything that acts outside it.',
    listOf('Its open to-dos', todos),
    listOf('Files changed', filesLeftBy(host.board, card)),
  );
}
