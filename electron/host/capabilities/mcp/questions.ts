// What an MCP server asks of the person in the middle of a call. An answer is kept with the call, for when it is made again.
import { createWaiters } from '#host/base/utils/waiters.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { RunHook } from '#host/runs/context.ts';
import { rootOf, type Run } from '#host/runs/run.ts';
import {
  addItem,
  type ItemContent,
  itemOfCall,
  openItemIn,
  withdrawItemsOfCalls,
} from '#host/state/inbox/items.ts';
import { lastMessage } from '#host/state/sessions/messages.ts';
import type { McpChallenge, McpQuestion, McpReply } from '#shared/mcp.ts';
import { noteChallenge, signInWords } from './grants.ts';

const waiters = createWaiters<AbortController>();
/** A run's calls may overlap, so each has a wait of its own. */
const waiting = new WeakMap<Run, Set<AbortController>>();

const prefixOf = (session: string): string => `${session}:mcp`;

function keyOf({ conversation }: Run, id: string): string {
  const message = lastMessage(conversation);
  const position =
    message?.role === 'assistant' && message.calls.findIndex(({ state }) => state === 'started');
  return `${prefixOf(conversation.session)}:${message?.id}:${position}:${id}`;
}

/** A chat or task has one open item at a time, so this one may have to wait its turn. */
function replyTo({ board }: CapabilitiesContext, run: Run, call: string, item: ItemContent): McpReply {
  const asked = itemOfCall(board, call);
  if (asked && !asked.open) return { answer: asked.answer };
  const { conversation, owner } = rootOf(run);
  const { profile, session } = conversation;
  if (!run.closing && !openItemIn(board, conversation)) {
    const task = owner.claim?.task ?? null;
    board.db.transaction(() => addItem(board, { ...conversation.mask(item), call, profile, session, task }));
  }
  return 'awaiting';
}

export async function askForServer(
  host: CapabilitiesContext,
  run: Run,
  { id, words, choices, page }: McpQuestion,
  ms: number,
): Promise<McpReply> {
  const key = keyOf(run, id);
  const item: ItemContent = { kind: 'question', message: words.en, choices, detail: { phrase: words, page } };
  const wait = new AbortController();
  const overdue = setTimeout(() => wait.abort(), ms);
  const signal = AbortSignal.any([run.signal, wait.signal]);
  const waits = waiting.get(run) ?? new Set();
  waiting.set(run, waits.add(wait));
  let reply = replyTo(host, run, key, item);
  while (reply === 'awaiting' && !signal.aborted) {
    await waiters.wait(wait, signal);
    if (!signal.aborted) reply = replyTo(host, run, key, item);
  }
  clearTimeout(overdue);
  waits.delete(wait);
  return reply;
}

/** A call asks once for each set of rights. */
export function askToSignIn(
  host: CapabilitiesContext,
  run: Run,
  server: string,
  challenge: McpChallenge,
): McpReply {
  noteChallenge(host.profiles, run.conversation.profile, server, challenge);
  const phrase = signInWords(server);
  const item: ItemContent = { kind: 'question', message: phrase.en, detail: { phrase, signIn: server } };
  return replyTo(host, run, keyOf(run, `sign-in ${server} ${challenge.scope ?? ''}`), item);
}

export const mcpQuestionHook: RunHook = {
  // A call that a crash cut off is not made again, so nobody would hear the answer.
  starting({ board }, { conversation }) {
    const message = lastMessage(conversation);
    if (message?.role !== 'assistant' || message.calls.some(({ state }) => state === 'awaiting')) return;
    withdrawItemsOfCalls(board, prefixOf(conversation.session));
  },
  // The server has gone on without the answer.
  catchUp({ board }, run) {
    const waits = waiting.get(run);
    if (!waits?.size) return;
    for (const wait of waits) wait.abort();
    withdrawItemsOfCalls(board, prefixOf(run.conversation.session));
  },
  nudged(_host, run) {
    for (const wait of waiting.get(run) ?? []) waiters.wake(wait);
  },
};
