// What a task's agent is told. The first message is all of it; later ones are whatever is new.
import { hash } from 'node:crypto';
import type { Comment, RunOutcome } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { paragraphs } from '#shared/text.ts';
import type { Board } from '../board/board.ts';
import { type Card, commentsOf, parentsOf, readCard } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import { leadParts } from '../goals/briefing.ts';
import type { Host } from '../host.ts';
import type { Conversation } from '../sessions/histories.ts';
import { enqueue, markDelivered, wasDelivered } from '../sessions/queue.ts';
import type { Stay } from '../workspaces/stay.ts';
import { describeAttempt } from './attempt.ts';
import { describeHandoff, lastHandIn } from './handoff.ts';
import { asSeenFrom, describeSetting } from './workspace-files.ts';

/** One thing to tell, and the key under which a session remembers having heard it. */
interface Part {
  key: string;
  text(): string;
}

/** What an agent has to be told when it goes on after a run of its own that ended this way. */
const GOING_ON: Partial<Record<RunOutcome, string>> = {
  completed: 'The task has come back to you. Finish it again when the new work is done.',
  timed_out: 'Your last run passed its time limit and was stopped. Do what remains, by the shortest way.',
  stalled: 'Your last run made no progress for too long and was stopped. Avoid whatever hung.',
  blocked: 'The task has been unblocked. Go on with it.',
  stopped: 'The task was stopped, and has now been started again.',
  reassigned: 'The task was given to another agent, and is now yours again.',
};

const REVIEW =
  'You are the reviewer of this task. Check the work above against the brief, and do not redo it. Approve it with kanban_complete, or send it back with kanban_request_changes.';

export const describeCard = ({ id, title, body, workspace }: Card): string =>
  paragraphs(`# Task ${id}: ${title}`, body, workspace && `Workspace: ${workspace}`);

export const describeComment = ({ author, body }: Comment): string =>
  `## Comment from ${author === PERSON ? 'the person' : author}\n\n${body}`;

/** Of the session's own runs, how each ended; of another's, one account of all that it did. */
function runParts(host: Host, card: Card, session: string): Part[] {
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

const reviewPart = (board: Board, card: Card): Part => ({
  key: `review:${lastHandIn(board, card.id)?.id}`,
  text: () => paragraphs(describeHandoff(board, card), REVIEW),
});

export const unheardComments = (board: Board, task: string, conversation: Conversation): Comment[] =>
  commentsOf(board, task).filter(({ id }) => !wasDelivered(conversation, commentKey(id)));

export const commentKey = (id: number): string => `comment:${id}`;

/** Queues, as one message, all that the session has not yet heard about its task. */
export function briefSession(host: Host, task: string, conversation: Conversation, stay: Stay): void {
  const { board } = host;
  const card = readCard(board, task);
  const description = paragraphs(describeCard(card), describeSetting(host, card));
  const parts: Part[] = [
    { key: `card:${hash('sha1', description)}`, text: () => description },
    ...(stay.warning
      ? [{ key: `workspace:${runsOf(board, task).length}`, text: () => stay.warning as string }]
      : []),
    ...parentsOf(board, task)
      .map((id) => readCard(board, id))
      .map((parent) => ({
        key: `handoff:${parent.id}:${parent.completedAt}`,
        text: () => describeHandoff(board, parent),
      })),
    ...leadParts(board, task),
    ...runParts(host, card, conversation.session),
    ...(card.stage === 'review' ? [reviewPart(board, card)] : []),
    ...commentsOf(board, task).map((comment) => ({
      key: commentKey(comment.id),
      text: () => describeComment(comment),
    })),
  ].filter(
    ({ key }, at, all) =>
      all.findIndex((part) => part.key === key) === at && !wasDelivered(conversation, key),
  );
  if (parts.length === 0) return;

  conversation.db.transaction(() => {
    for (const { key } of parts) markDelivered(conversation, key);
    const text = asSeenFrom(stay, paragraphs(...parts.map((part) => part.text())));
    enqueue(conversation, { text, origin: 'runtime' });
  });
}
