// The end of a subagent: its final state and its result are stored together, once.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { liveRun } from '#host/runs/run.ts';
import { actionOfCall } from '#host/runs/tools/parse-call.ts';
import { findTask } from '#host/state/board/tasks.ts';
import { withdrawItemsOfCalls } from '#host/state/inbox/items.ts';
import { abandonCalls } from '#host/state/sessions/calls.ts';
import type { Conversation, History } from '#host/state/sessions/histories.ts';
import { lastWords, readMessages } from '#host/state/sessions/messages.ts';
import { readSession, updateSession } from '#host/state/sessions/sessions.ts';
import {
  allOpenChildren,
  type Child,
  childrenOf,
  conversationOf,
  findChild,
  moveChild,
  openChildrenOf,
} from '#host/state/sessions/subagents.ts';
import { spendingOf } from '#host/state/usage/ledger.ts';
import { isFinished } from '#shared/board.ts';
import type { Phrase } from '#shared/refusal.ts';
import { isOpen, MOST_CHARACTERS, type SubagentResult } from '#shared/subagents.ts';
import type { Action } from '#shared/tools/declare.ts';
import { familyOf } from './family.ts';

export type Ending =
  | { state: 'SUCCEEDED' | 'CANCELLED' }
  | { state: 'FAILED' | 'INTERRUPTED'; error: Phrase };

export const CANCELLED: Ending = { state: 'CANCELLED' };

export const INTERRUPTED: Ending = {
  state: 'INTERRUPTED',
  error: {
    en: 'Its parent’s run ended while it was working. It will not run again, and its work may be half done.',
    zh: '上级的运行在它工作途中结束了。它不会再次运行，工作可能只完成了一部分。',
  },
};

const CUT = '\n[cut here: the report was too long]';

function payloadOf(words: string): unknown {
  const opening = words.lastIndexOf('```json');
  const json = opening < 0 ? words : words.slice(opening + '```json'.length).replace(/```\s*$/, '');
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
}

const isFileWrite = (action: Action | undefined): boolean =>
  action?.kind === 'file' && action.access === 'write';

const filesWrittenIn = (conversation: Conversation): string[] =>
  readMessages(conversation)
    .flatMap((message) => (message.role === 'assistant' ? message.calls : []))
    .filter((call) => call.result && !call.result.isError && isFileWrite(actionOfCall(call)))
    .map(({ subject, result }) => (result?.display?.kind === 'diff' ? result.display.path : subject));

function resultOf(conversation: Conversation, error: Phrase | null): SubagentResult {
  const words = lastWords(conversation);
  const fits = words.length <= MOST_CHARACTERS;
  const below = childrenOf(conversation).flatMap(({ result }) => result?.files ?? []);
  return Object.freeze({
    summary: fits ? words : words.slice(0, MOST_CHARACTERS - CUT.length).toWellFormed() + CUT,
    payload: fits ? payloadOf(words) : null,
    files: [...new Set([...filesWrittenIn(conversation), ...below])],
    usage: spendingOf(conversation),
    error,
  });
}

/** For a subagent that has no live run. Whatever is still open under it ends with it. */
export function conclude(host: CapabilitiesContext, history: History, id: string, ending: Ending): void {
  const child = findChild(history, id);
  if (!child || !isOpen(child)) return;
  const conversation = conversationOf(history, child);
  const final = child.state === 'CANCEL_REQUESTED' ? CANCELLED : ending;
  const error = 'error' in final ? final.error : null;

  withdrawItemsOfCalls(host.board, id);
  for (const below of openChildrenOf(conversation))
    conclude(host, history, below.id, final.state === 'INTERRUPTED' ? final : CANCELLED);
  history.db.transaction(() => {
    abandonCalls(conversation);
    updateSession(conversation, { state: 'idle', error });
    moveChild(history, id, final.state, resultOf(conversation, error));
  });
}

function endingOfOrphan(host: CapabilitiesContext, history: History, child: Child): Ending | undefined {
  const parent = { ...history, session: child.parent };
  const run = liveRun(host, parent);
  if (run && familyOf(run).working.has(child.id)) return undefined;
  if (!child.resting) return INTERRUPTED;
  const { task } = readSession(parent);
  const card = task && findTask(host.board, task);
  return card && isFinished(card) ? CANCELLED : undefined;
}

/** Ends the subagents that an earlier host left running, and those that wait for a task that is over. */
export function concludeOrphans(host: CapabilitiesContext, history: History): void {
  for (const child of allOpenChildren(history)) {
    const ending = endingOfOrphan(host, history, child);
    if (ending) conclude(host, history, child.id, ending);
  }
}
