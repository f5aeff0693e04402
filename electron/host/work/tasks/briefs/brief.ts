// What a task's agent is told. The first message is all of it; later ones are whatever is new.
import { hash } from 'node:crypto';
import type { PromptSection } from '#host/runs/context.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import { commentsOf, parentsOf, readTask, type TaskRow } from '#host/state/board/tasks.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { enqueue, markDelivered, wasDelivered } from '#host/state/sessions/queue.ts';
import type { BriefPart, WorkContext } from '#host/work/context.ts';
import type { WorkspaceLease } from '#host/workspaces/leases/lease.ts';
import type { Comment, RunOutcome } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { paragraphs } from '#shared/text.ts';
import { describeAttempt, describeHandoff } from './handoff.ts';
import { fitBrief } from './overflow.ts';
import { asSeenFrom, describeSetting } from './workspace-files.ts';

/** What an agent has to be told when it goes on after a run of its own that ended this way. */
const GOING_ON: Partial<Record<RunOutcome, string>> = {
  completed:
    'The task has come back to you. Finish it again when the new work is done. Your new summary replaces the last, so have it cover all of the work.',
  timed_out: 'Your last run passed its time limit and was stopped. Do what remains, by the shortest way.',
  stalled: 'Your last run made no progress for too long and was stopped. Avoid whatever hung.',
  blocked: 'The task has been unblocked. Go on with it.',
  stopped: 'The task was stopped, and has now been started again.',
  reassigned: 'The task was given to another agent, and is now yours again.',
};

export const describeTask = ({ id, title, body, workspace }: TaskRow): string =>
  paragraphs(`# Task ${id}: ${title}`, body, workspace && `Workspace: ${workspace}`);

export const describeComment = ({ author, body }: Comment): string =>
  `## Comment from ${author === PERSON ? 'the person' : author}\n\n${body}`;

/** Of the session's own runs, how each ended; of another's, one account of all that it did. */
function runParts(host: WorkContext, card: TaskRow, session: string): BriefPart[] {
  const runs = runsOf(host.board, card.id).filter(({ role, outcome }) => role === card.stage && outcome);
  return runs.flatMap((run) => {
    const key = `run:${run.id}`;
    if (run.session !== session) {
      const isLast = run === runs.findLast((other) => other.session === run.session);
      return isLast ? [{ key, text: () => describeAttempt(host, card, run) }] : [];
    }
    const text = GOING_ON[run.outcome as RunOutcome];
    return text ? [{ key, text: () => text }] : [];
  });
}

export const unheardComments = (board: Board, task: string, conversation: Conversation): Comment[] =>
  commentsOf(board, task).filter(({ id }) => !wasDelivered(conversation, commentKey(id)));

export const commentKey = (id: number): string => `comment:${id}`;

/** Queues, as one message, all that the session has not yet heard about its task. */
export function briefSession(
  host: WorkContext,
  task: string,
  conversation: Conversation,
  lease: WorkspaceLease,
  review?: BriefPart,
): void {
  const { board } = host;
  const card = readTask(board, task);
  const description = paragraphs(describeTask(card), describeSetting(host, card));
  const parts: BriefPart[] = [
    { key: `card:${hash('sha1', description)}`, essential: true, text: () => description },
    ...(lease.warning
      ? [
          {
            key: `workspace:${runsOf(board, task).length}`,
            essential: true,
            text: () => lease.warning as string,
          },
        ]
      : []),
    ...parentsOf(board, task)
      .map((id) => readTask(board, id))
      .map((parent) => ({
        key: `handoff:${parent.id}:${parent.completedAt}`,
        text: () => describeHandoff(board, parent),
      })),
    ...host.features.briefParts.flatMap((partsOf) => partsOf(board, task)),
    ...runParts(host, card, conversation.session),
    ...(review ? [review] : []),
    ...commentsOf(board, task).map((comment) => ({
      key: commentKey(comment.id),
      essential: comment.author === PERSON,
      text: () => describeComment(comment),
    })),
  ].filter(
    ({ key }, at, all) =>
      all.findIndex((part) => part.key === key) === at && !wasDelivered(conversation, key),
  );
  if (parts.length === 0) return;

  conversation.db.transaction(() => {
    for (const { key } of parts) markDelivered(conversation, key);
    const texts = parts.map((part) => ({ text: asSeenFrom(lease, part.text()), essential: part.essential }));
    const text = fitBrief(host, { task, conversation, lease }, texts);
    enqueue(conversation, { text, origin: 'runtime' });
  });
}

/** True for whoever holds a task: one who does the work, one who hands it out, and one who reviews it. */
const TASK_GUIDANCE = `You are working on a task from the team's board. Nobody is watching, so see it through, and keep what you make in your workspace. \
A plain reply finishes nothing: call kanban_complete when you have checked the result, or kanban_block if you cannot go on without a person.`;

export const taskSection: PromptSection = (_host, { claim }) => (claim ? TASK_GUIDANCE : undefined);
