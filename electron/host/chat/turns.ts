// A chat's turn lasts from a message until the agent has nothing left to answer.
import type { RunEnd } from '#shared/channel.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { chatSite, placeOf } from '../backends/places.ts';
import type { Host } from '../host.ts';
import { closeItem, openItemIn } from '../inbox/items.ts';
import { stopRun } from '../runs/halt.ts';
import { liveRun, type Run, runKey, type RunOwner } from '../runs/run.ts';
import { runSession } from '../runs/start.ts';
import { abandonCalls } from '../sessions/calls.ts';
import type { Conversation } from '../sessions/histories.ts';
import { appendReply } from '../sessions/messages.ts';
import { flushQueue, readQueue } from '../sessions/queue.ts';
import { readSession, updateSession } from '../sessions/sessions.ts';
import { cancelChildren } from '../subagents/stop.ts';
import { type ChatWorker, withChatWorker } from './chat-workers.ts';

interface Turn {
  profile: string;
  /** By the person. A turn that was halted for any other reason goes on later. */
  stopped: boolean;
  /** The run that the person stopped. */
  cutShort?: Run;
  /** Whether its next run only summarises the history. */
  compacts?: boolean;
  done: Promise<void>;
}

export interface Chats {
  turns: Map<string, Turn>;
  workers: Map<string, ChatWorker>;
}

function errorOf(end: RunEnd): Phrase | null {
  if (end.kind === 'model_failed') return end.failure.message;
  return 'reason' in end ? end.reason : null;
}

function closeTurn(host: Host, conversation: Conversation, error: Phrase | null): void {
  const item = openItemIn(host.board, conversation);
  if (item) closeItem(host.board, item.id, null);
  conversation.db.transaction(() => {
    abandonCalls(conversation);
    flushQueue(conversation);
    updateSession(conversation, { state: 'idle', error });
  });
}

/** The words that had streamed when the person stopped a reply stay in the chat. */
function keepPartialReply({ conversation, draft, models: [own] }: Run): void {
  if (!own || !draft?.text.trim()) return;
  const { provider, model } = own;
  appendReply(
    conversation,
    { text: draft.text, reasoning: '', calls: [], provider, model, usage: null },
    () => '',
  );
}

function runOnce(host: Host, conversation: Conversation, compacts?: boolean): Promise<RunEnd> {
  const { profile } = conversation;
  const { workspace } = chatSite(host.profiles, profile, placeOf(conversation));
  const owner: RunOwner = { card: null, workspace, env: {}, compacts, atRest: () => ({ kind: 'finished' }) };
  return withChatWorker(host, profile, (worker) => runSession(host, conversation, owner, worker));
}

const mayRun = (host: Host, profile: string): boolean => !host.leaving && !host.released.has(profile);

async function playTurn(host: Host, conversation: Conversation, turn: Turn): Promise<void> {
  while (mayRun(host, conversation.profile)) {
    const end = await runOnce(host, conversation, turn.compacts);
    turn.compacts = false;
    if (turn.cutShort) keepPartialReply(turn.cutShort);
    if (turn.stopped) return closeTurn(host, conversation, null);
    if (end.kind === 'halted') return;
    // An answer or a message can arrive while the run is ending; then the turn goes on.
    if (end.kind === 'parked') {
      if (openItemIn(host.board, conversation)) return void updateSession(conversation, { state: 'waiting' });
    } else if (end.kind !== 'finished' || readQueue(conversation).length === 0) {
      return closeTurn(host, conversation, errorOf(end));
    }
  }
}

/** Has the agent answer, unless it already is. Resolves when the turn has ended, parked or been suspended. */
export function startTurn(
  host: Host,
  conversation: Conversation,
  { compacts }: Pick<Turn, 'compacts'> = {},
): Promise<void> {
  const { turns } = host.chats;
  const key = runKey(conversation);
  const known = turns.get(key);
  if (known) {
    liveRun(host, conversation)?.wake?.();
    return known.done;
  }

  updateSession(conversation, { state: 'running', error: null });
  const turn: Turn = { profile: conversation.profile, stopped: false, compacts, done: Promise.resolve() };
  turns.set(key, turn);
  turn.done = playTurn(host, conversation, turn)
    .catch((error: unknown) => closeTurn(host, conversation, phraseOf(error)))
    .catch(host.fault)
    .finally(() => turns.delete(key));
  return turn.done;
}

/** Whether a turn was left unfinished, by a host that went or an answer that was never acted on. */
export const isDue = (host: Host, conversation: Conversation): boolean =>
  readSession(conversation).state !== 'idle' && !openItemIn(host.board, conversation);

export function resumeChats(host: Host, profile: string): void {
  const history = host.sessions.of(profile);
  for (const session of history.db.column<string>(
    "SELECT id FROM sessions WHERE source = 'chat' AND state != 'idle'",
  )) {
    const conversation = { ...history, session };
    if (isDue(host, conversation)) void startTurn(host, conversation);
  }
}

export async function stopTurn(host: Host, conversation: Conversation): Promise<void> {
  const turn = host.chats.turns.get(runKey(conversation));
  const run = liveRun(host, conversation);
  if (turn) Object.assign(turn, { stopped: true, cutShort: run });
  await Promise.all([run && stopRun(run), cancelChildren(host, conversation), turn?.done]);
  if (!turn && readSession(conversation).state !== 'idle') closeTurn(host, conversation, null);
}

/** Ends all that a conversation has running, before it is deleted. */
export async function forgetChat(host: Host, conversation: Conversation): Promise<void> {
  await stopTurn(host, conversation);
  const rpc = host.chats.workers.get(conversation.profile)?.worker.rpc;
  if (rpc && !rpc.$closed) await rpc.release(conversation.session);
}
