// A chat's turn lasts from a message until the agent has nothing left to answer.
import { cancelChildren } from '#host/capabilities/subagents/stop.ts';
import { stopRun } from '#host/runs/halt.ts';
import { runSession } from '#host/runs/lifecycle/run-session.ts';
import { liveRun, nudgeRuns, type Run, runKey, type RunOwner } from '#host/runs/run.ts';
import { owedReports } from '#host/state/board/lineage.ts';
import { dropGuests } from '#host/state/channels/guests.ts';
import { closeItem, openItemIn } from '#host/state/inbox/items.ts';
import { abandonCalls } from '#host/state/sessions/calls.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { appendReply } from '#host/state/sessions/messages.ts';
import { flushQueue, readQueue } from '#host/state/sessions/queue.ts';
import {
  deleteSession,
  readSession,
  readValue,
  storeValue,
  unfinishedChats,
  updateSession,
} from '#host/state/sessions/sessions.ts';
import type { ChatTurn, WorkContext } from '#host/work/context.ts';
import { syncCopyOfChats } from '#host/workspaces/leases/chat-copy.ts';
import { confineChat } from '#host/workspaces/sandbox/confine.ts';
import { disarmRepositories } from '#host/workspaces/sandbox/disarm.ts';
import type { RunEnd } from '#shared/channel.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { forgetChanges } from './changes.ts';
import { withChatWorker } from './chat-workers.ts';
import { chatThatCalled, guestsIn, passOnAnswer } from './guests.ts';
import { recordingOfRun, tellOfUndos } from './recording.ts';
import { undoEmptyRetry } from './replies.ts';
import { targetOfTurn } from './turn-target.ts';

/** Whether it is a task's conversation, in which the person's question about that task awaits its answer. */
export const isAsked = (conversation: Conversation): boolean => readValue(conversation, 'asked') === true;

function errorOf(end: RunEnd): Phrase | null {
  if (end.kind === 'model_failed') return end.failure.message;
  return 'reason' in end ? end.reason : null;
}

function closeTurn(host: WorkContext, conversation: Conversation, error: Phrase | null): void {
  const item = openItemIn(host.board, conversation);
  // A task's open item, such as its review, is not the turn's.
  if (item && !isAsked(conversation)) closeItem(host.board, item.id, null);
  passOnAnswer(host, conversation, error);
  conversation.db.transaction(() => {
    if (isAsked(conversation)) storeValue(conversation, 'asked', false);
    abandonCalls(conversation);
    undoEmptyRetry(conversation);
    flushQueue(conversation);
    updateSession(conversation, { state: 'idle', error });
  });
  // A schedule's result may have waited for the turn to end.
  if (owedReports(host.board).length > 0) host.board.report({ kind: 'schedules' });
}

/** The words that had streamed when the person stopped a reply stay in the chat. */
function keepPartialReply({ conversation, draft, models: [own] }: Run): void {
  if (!draft?.text.trim()) return;
  const { provider = '', model = '' } = own ?? {};
  appendReply(
    conversation,
    { text: draft.text, reasoning: '', calls: [], provider, model, usage: null, stopped: true },
    () => '',
  );
}

function failTurn(host: WorkContext, conversation: Conversation, turn: ChatTurn, error: Phrase): void {
  closeTurn(host, conversation, error);
  const {
    id: session,
    profile,
    title,
    source,
  } = readSession(chatThatCalled(host, conversation) ?? conversation);
  // Whoever asked for a summary is told by the answer to that request.
  if (source === 'chat' && !turn.compacts)
    host.emit({ type: 'chat.failed', profile, session, title, error: conversation.mask(error) });
}

async function runOnce(host: WorkContext, conversation: Conversation, turn: ChatTurn): Promise<RunEnd> {
  const { profile, session } = conversation;
  const { compacts } = turn;
  const readOnly = isAsked(conversation);
  const target = await confineChat(host, session, targetOfTurn(host, conversation));
  // A stop or a shutdown during that found no run to stop.
  if (turn.stopped || !mayRun(host, profile)) return { kind: 'halted' };
  const recording = recordingOfRun(host, conversation, target);
  if (!compacts) tellOfUndos(host, conversation);
  return withChatWorker(host, profile, (worker) => {
    const owner: RunOwner = {
      claim: null,
      target,
      env: {},
      compacts,
      readOnly,
      recorder: readOnly ? undefined : recording.recorder,
      syncCopy: () => syncCopyOfChats(host, target),
      atRest: () => ({ kind: 'finished' }),
      keepWorker(until) {
        void until.then(recording.processesEnded);
        if (host.chats.workers.get(profile)?.worker === worker)
          void withChatWorker(host, profile, () => until);
      },
    };
    return runSession(host, { conversation, owner, worker }).finally(async () => {
      // A chat's backend outlives its turn, but what a stopped turn left going must not. A worker that has gone left nothing.
      if (turn.stopped) await worker.rpc.endLeftovers(session, turn.startedAt).catch(() => {});
      await disarmRepositories(host, target, turn.startedAt).catch(host.fault);
      await recording.finish(() => worker.rpc.hasProcesses(session));
    });
  });
}

const mayRun = (host: WorkContext, profile: string): boolean => !host.leaving && !host.released.has(profile);

async function playTurn(host: WorkContext, conversation: Conversation, turn: ChatTurn): Promise<void> {
  while (mayRun(host, conversation.profile)) {
    const end = await runOnce(host, conversation, turn);
    if (turn.cutShort) keepPartialReply(turn.cutShort);
    if (turn.stopped) return closeTurn(host, conversation, null);
    if (end.kind === 'halted') return;
    // An answer or a message can arrive while the run is ending; then the turn goes on.
    if (end.kind === 'parked') {
      if (openItemIn(host.board, conversation)) return void updateSession(conversation, { state: 'waiting' });
    } else if (end.kind !== 'finished' || readQueue(conversation).length === 0) {
      const error = errorOf(end);
      return error ? failTurn(host, conversation, turn, error) : closeTurn(host, conversation, null);
    }
    turn.compacts = false;
  }
}

/** Has the agent answer, unless it already is. Resolves when the turn has ended, parked or been suspended. */
export function startTurn(
  host: WorkContext,
  conversation: Conversation,
  { compacts }: Pick<ChatTurn, 'compacts'> = {},
): Promise<void> {
  const { turns } = host.chats;
  const key = runKey(conversation);
  const known = turns.get(key);
  if (known) {
    const run = liveRun(host, conversation);
    if (run) nudgeRuns(host, [run]);
    return known.done;
  }

  // Storing a message has said so already, and each commit waits for the disk.
  if (readSession(conversation).state !== 'running')
    updateSession(conversation, { state: 'running', error: null });
  const turn: ChatTurn = {
    profile: conversation.profile,
    startedAt: Date.now(),
    stopped: false,
    compacts,
    done: Promise.resolve(),
  };
  turns.set(key, turn);
  turn.done = playTurn(host, conversation, turn)
    .catch((error: unknown) => failTurn(host, conversation, turn, phraseOf(error)))
    .catch(host.fault)
    .finally(() => turns.delete(key));
  return turn.done;
}

/** Whether a turn was left unfinished, by a host that went or an answer that was never acted on. */
export const isDue = (host: WorkContext, conversation: Conversation): boolean =>
  isAsked(conversation) ||
  (readSession(conversation).source === 'chat' &&
    readSession(conversation).state !== 'idle' &&
    !openItemIn(host.board, conversation));

export function resumeChats(host: WorkContext, profile: string): void {
  const history = host.sessions.of(profile);
  for (const session of unfinishedChats(history)) {
    const conversation = { ...history, session };
    if (isDue(host, conversation)) void startTurn(host, conversation);
  }
}

export async function stopTurn(host: WorkContext, conversation: Conversation): Promise<void> {
  const turn = host.chats.turns.get(runKey(conversation));
  const run = liveRun(host, conversation);
  if (turn) Object.assign(turn, { stopped: true, cutShort: run });
  await Promise.all([run && stopRun(run), cancelChildren(host, conversation), turn?.done]);
  if (!turn && readSession(conversation).state !== 'idle') closeTurn(host, conversation, null);
}

/** Ends all that a conversation has running, and deletes its guests' copies of it, before it is deleted. */
export async function forgetChat(host: WorkContext, conversation: Conversation): Promise<void> {
  for (const guest of guestsIn(host, conversation)) {
    await forgetChat(host, guest);
    deleteSession(guest);
  }
  dropGuests(host.board, conversation);
  await stopTurn(host, conversation);
  const rpc = host.chats.workers.get(conversation.profile)?.worker.rpc;
  if (rpc && !rpc.$closed) await rpc.release(conversation.session);
  await forgetChanges(host, conversation);
}
