// A tool call's stored life: queued, perhaps awaiting a person, started, finished.
// Nothing follows a message until its calls have finished, so unfinished calls are always in the last one.
import type { CallRef } from '#shared/channel.ts';
import type { PathNeed } from '#shared/sandbox.ts';
import type { Message, ToolCall, ToolResult } from '#shared/session.ts';
import type { Conversation } from './histories.ts';
import { announceAgain, announceLast, lastMessage } from './messages.ts';

const INTERRUPTED: ToolResult = {
  text: 'Interrupted, effect unknown: the run ended while this call was in progress. Check what it did before you repeat it.',
  isError: true,
  cause: 'interrupted',
};
const NO_RESULT: ToolResult = { text: 'No result yet: it was still running when the agent went on.' };
export const NOT_RUN: ToolResult = {
  text: 'Not run: the turn ended before this call.',
  isError: true,
  cause: 'skipped',
};

function callIn(message: Message | undefined, ref: CallRef): ToolCall {
  const call = message?.id === ref.message && message.role === 'assistant' && message.calls[ref.position];
  if (!call) throw new Error(`Call ${ref.message}.${ref.position} is not in the session's last message.`);
  return call;
}

export const readCall = (conversation: Conversation, ref: CallRef): ToolCall =>
  callIn(lastMessage(conversation), ref);

export function markCall(conversation: Conversation, ref: CallRef, state: 'awaiting' | 'started'): void {
  conversation.db.run(
    'UPDATE calls SET state = @state, started_at = @now WHERE message = @message AND position = @position',
    {
      ...ref,
      state,
      now: state === 'started' ? Date.now() : null,
    },
  );
  announceLast(conversation);
}

export function finishCall(conversation: Conversation, ref: CallRef, result: ToolResult): ToolCall {
  return conversation.db.transaction(() => {
    conversation.db.run(
      `UPDATE calls SET state = 'finished', result = @result, finished_at = @now
     WHERE message = @message AND position = @position AND state != 'finished'`,
      { ...ref, result: JSON.stringify(conversation.mask(result)), now: Date.now() },
    );
    return callIn(announceLast(conversation), ref);
  });
}

/** Gives a call of any message its result, also in place of an earlier one. */
export function replaceResult(conversation: Conversation, ref: CallRef, result: ToolResult): void {
  conversation.db.transaction(() => {
    conversation.db.run(
      `UPDATE calls SET state = 'finished', result = @result, finished_at = @now,
         started_at = coalesce(started_at, @now) WHERE message = @message AND position = @position`,
      { ...ref, result: JSON.stringify(conversation.mask(result)), now: Date.now() },
    );
    announceAgain(conversation, ref.message);
  });
}

function finishEach(
  conversation: Conversation,
  results: Partial<Record<ToolCall['state'], ToolResult>>,
): void {
  const message = lastMessage(conversation);
  if (message?.role !== 'assistant') return;
  conversation.db.transaction(() => {
    for (const [position, { state }] of message.calls.entries()) {
      const result = results[state];
      if (result) finishCall(conversation, { message: message.id, position }, result);
    }
  });
}

/** For a run that will go on: what had started is never run again, and what had not still will be. */
export const interruptCalls = (conversation: Conversation): void =>
  finishEach(conversation, { started: INTERRUPTED });

/** For another vendor's agent, which may go on while its calls still run. */
export const leaveCallsBehind = (conversation: Conversation): void =>
  finishEach(conversation, { started: NO_RESULT, queued: NOT_RUN });

/** For a turn that is over: nothing that it asked for runs later. */
export const abandonCalls = (conversation: Conversation): void =>
  finishEach(conversation, { started: INTERRUPTED, queued: NOT_RUN, awaiting: NOT_RUN });

export type FinishedCall = Pick<ToolCall, 'name' | 'arguments' | 'subject'> & { result: string };

/** The last `limit` calls that have finished since a time, newest first. */
export const latestCalls = ({ db, session }: Conversation, since: number, limit: number): FinishedCall[] =>
  db.all(
    `SELECT request ->> 'name' AS name, request ->> 'arguments' AS arguments, subject, result ->> 'text' AS result
     FROM messages JOIN calls ON message = id WHERE session = @session AND finished_at >= @since
     AND id IN (SELECT id FROM messages WHERE session = @session ORDER BY id DESC LIMIT ${2 * limit})
     ORDER BY id DESC, position DESC LIMIT ${limit}`,
    { session, since },
  );

/** What the sandbox kept from the latest of the last `limit` calls that it kept anything from. */
export function latestRefusals({ db, session }: Conversation, limit: number): PathNeed[] {
  const refusals = db.column<string | null>(
    `SELECT result -> 'refused' FROM messages JOIN calls ON message = id WHERE session = @session AND state = 'finished'
     AND id IN (SELECT id FROM messages WHERE session = @session ORDER BY id DESC LIMIT ${2 * limit})
     ORDER BY id DESC, position DESC LIMIT ${limit}`,
    { session },
  );
  return JSON.parse(refusals.find(Boolean) ?? '[]') as PathNeed[];
}
