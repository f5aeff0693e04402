// What a task's agent is told. The first message is all of it; later ones are whatever is new.
import { hash } from 'node:crypto';
import type { Comment, RunOutcome, TaskRun } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import type { Board } from '../board/board.ts';
import { type Card, commentsOf, parentsOf, readCard } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import type { Conversation } from '../sessions/histories.ts';
import { enqueue, markDelivered, wasDelivered } from '../sessions/queue.ts';
import { filesIn } from './workspace-files.ts';

/** One thing to tell, and the key under which a session remembers having heard it. */
interface Part {
  key: string;
  text(): string;
}

/** What an agent has to be told when it goes on after a run of its own that ended this way. */
const GOING_ON: Partial<Record<RunOutcome, string>> = {
  completed: 'The task has been reopened. Finish it again when the new work is done.',
  blocked: 'The task has been unblocked. Go on with it.',
  stopped: 'The task was stopped, and has now been started again.',
  reassigned: 'The task was given to another agent, and is now yours again.',
};

const paragraphs = (...texts: (string | null | undefined | false)[]): string =>
  texts.filter(Boolean).join('\n\n');

export const describeCard = ({ id, title, body, workspace }: Card): string =>
  paragraphs(`# Task ${id}: ${title}`, body, workspace && `Workspace: ${workspace}`);

export const describeComment = ({ author, body }: Comment): string =>
  `## Comment from ${author === PERSON ? 'the person' : author}\n\n${body}`;

export function describeHandoff(board: Board, card: Card): string {
  const run = runsOf(board, card.id).findLast(({ outcome }) => outcome === 'completed');
  const files = new Set(run?.artifacts);
  // A dir: workspace holds the person's files too, so there only the named ones are the task's.
  if (card.workspaceKind === 'scratch' && card.workspace)
    for (const file of filesIn(card.workspace)) files.add(file);
  return paragraphs(
    `## Handoff from ${card.id}: ${card.title} (${card.assignee ?? 'the person'})`,
    card.summary ?? 'It was marked done with no summary.',
    run?.metadata && `Metadata: ${JSON.stringify(run.metadata)}`,
    card.workspace && `Its workspace: ${card.workspace}`,
    files.size > 0 && `Its files:\n${[...files].map((file) => `- ${file}`).join('\n')}`,
  );
}

const describeAttempt = ({ profile, outcome, summary, error }: TaskRun): string =>
  paragraphs(`## Earlier attempt by ${profile} (${outcome})`, summary, error);

function runParts(board: Board, task: string, session: string): Part[] {
  return runsOf(board, task).flatMap((run) => {
    if (run.outcome === null) return [];
    const text = run.session === session ? GOING_ON[run.outcome] : describeAttempt(run);
    return text ? [{ key: `run:${run.id}`, text: () => text }] : [];
  });
}

export const unheardComments = (board: Board, task: string, conversation: Conversation): Comment[] =>
  commentsOf(board, task).filter(({ id }) => !wasDelivered(conversation, commentKey(id)));

export const commentKey = (id: number): string => `comment:${id}`;

/** Queues, as one message, all that the session has not yet heard about its task. */
export function briefSession(board: Board, task: string, conversation: Conversation): void {
  const card = describeCard(readCard(board, task));
  const parts: Part[] = [
    { key: `card:${hash('sha1', card)}`, text: () => card },
    ...parentsOf(board, task)
      .map((id) => readCard(board, id))
      .map((parent) => ({
        key: `handoff:${parent.id}:${parent.completedAt}`,
        text: () => describeHandoff(board, parent),
      })),
    ...runParts(board, task, conversation.session),
    ...commentsOf(board, task).map((comment) => ({
      key: commentKey(comment.id),
      text: () => describeComment(comment),
    })),
  ].filter(({ key }) => !wasDelivered(conversation, key));
  if (parts.length === 0) return;

  conversation.db.transaction(() => {
    for (const { key } of parts) markDelivered(conversation, key);
    enqueue(conversation, { text: paragraphs(...parts.map((part) => part.text())), origin: 'runtime' });
  });
}
