// What an agent is told of another agent's work on its task. It is made from what the runtime saw the other do in
// the workspace, and from nothing that it thought or said, where its persona and memory would show.
import type { TaskRun } from '#shared/board.ts';
import type { ToolCall } from '#shared/session.ts';
import { listOf, paragraphs } from '#shared/text.ts';
import { type Card, eventsOf } from '../board/cards.ts';
import type { Host } from '../host.ts';
import type { Conversation } from '../sessions/histories.ts';
import { readMessages } from '../sessions/messages.ts';
import { openTodos } from '../todo/todos.ts';
import { filesLeftBy } from './workspace-files.ts';

const MOST_STEPS = 40;
const WORK_TOOLS = new Set(['terminal', 'execute_code', 'write_file', 'patch', 'web_search', 'web_extract']);

const stepsIn = (conversation: Conversation): ToolCall[] =>
  readMessages(conversation)
    .flatMap((message) => (message.role === 'assistant' ? message.calls : []))
    .filter(({ name, startedAt }) => WORK_TOOLS.has(name) && startedAt !== null);

const describeStep = ({ name, subject, result }: ToolCall): string =>
  `${name}: ${subject}${result?.isError ? ' (failed or was cut short)' : ''}`;

export function describeAttempt(host: Host, card: Card, run: TaskRun): string {
  const { profile, session } = run;
  const conversation = host.profiles.has(profile) ? { ...host.sessions.of(profile), session } : undefined;
  const steps = conversation ? stepsIn(conversation) : [];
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
    conversation && listOf('Its open to-dos', openTodos(conversation)),
    listOf('Files changed', filesLeftBy(host.board, card)),
  );
}
