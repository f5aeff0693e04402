// What a parent is told of its subagents: their summaries, and nothing of how they got there.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { fitted } from '#host/base/utils/fit.ts';
import { roomIn } from '#host/runs/room.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { enqueue, markDelivered, wasDelivered } from '#host/state/sessions/queue.ts';
import { type Child, childrenOf } from '#host/state/sessions/subagents.ts';
import { isOpen } from '#shared/subagents.ts';
import { clipped, listOf, paragraphs, squeezed } from '#shared/text.ts';

const GOAL_LENGTH = 200;

export const keyOf = ({ id }: Child): string => `subagent:${id}`;

/** Quoted line by line, so that nothing in a report can pass for the runtime's words. */
const quoted = (text: string): string => text.replaceAll(/^/gm, '> ');

export function describeChild({ id, state, request, result }: Child): string {
  const goal = clipped(squeezed(request.goal), GOAL_LENGTH);
  const heading = `## Subagent ${id}: ${state}\n\nGoal: ${goal}`;
  if (!result) return heading;
  return paragraphs(
    heading,
    result.error?.en,
    result.summary && `Its own report, which nobody has checked:\n\n${quoted(result.summary)}`,
    listOf('Files that the runtime saw it write', [...result.files]) ||
      'The runtime saw it write no file with the file tools.',
  );
}

const WHEREABOUTS = 'delegate_task with the action "report" and a subagent’s id gives all of its report.';

/** Their reports, within what the parent's model can take at once. */
export const describeChildren = (profiles: Profiles, parent: Conversation, children: Child[]): string =>
  paragraphs(...fitted(children.map(describeChild), roomIn(profiles, parent), () => WHEREABOUTS));

export const markRead = (parent: Conversation, children: Child[]): void =>
  children
    .filter((child) => !isOpen(child) && !wasDelivered(parent, keyOf(child)))
    .forEach((child) => markDelivered(parent, keyOf(child)));

/** A fan-out is reported as a whole, so that it wakes its parent once. */
export const unreadReports = (parent: Conversation): Child[] =>
  [...Map.groupBy(childrenOf(parent), ({ batch }) => batch).values()]
    .filter((batch) => !batch.some(isOpen))
    .flat()
    .filter((child) => !wasDelivered(parent, keyOf(child)));

/** Queues the completion event in the transaction that records having done so, and so exactly once. */
export function deliverReports(profiles: Profiles, parent: Conversation): void {
  const unread = unreadReports(parent);
  if (unread.length === 0) return;
  parent.db.transaction(() => {
    markRead(parent, unread);
    enqueue(parent, {
      text: paragraphs('# Your subagents have ended', describeChildren(profiles, parent, unread)),
      origin: 'runtime',
    });
  });
}
