// One run of a card: claim it, work it in a process of its own, and see that process and its children dead.
import type { RunEnd } from '#shared/channel.ts';
import { wordsOf } from '#shared/inbox.ts';
import { phraseOf } from '#shared/refusal.ts';
import { endAfar, endOrHold } from '../backends/far-runs.ts';
import { askingAboutHosts } from '../backends/reach.ts';
import { moveCard } from '../board/moves.ts';
import { insertRun, isLive, runsOf } from '../board/run-records.ts';
import { blockCard, giveUpOn } from '../board/steer.ts';
import { makeWorkspace } from '../board/workspace.ts';
import type { Host } from '../host.ts';
import type { RunOwner } from '../runs/run.ts';
import { runSession } from '../runs/start.ts';
import type { Conversation } from '../sessions/histories.ts';
import { lastWords } from '../sessions/messages.ts';
import { enqueue } from '../sessions/queue.ts';
import { createSession, hasSession } from '../sessions/sessions.ts';
import { untilStored } from '../storage/until-stored.ts';
import type { Worker } from '../workers/worker.ts';
import { openStay, type Stay } from '../workspaces/stay.ts';
import { briefSession } from './brief.ts';
import { accountOf, coolDown, passes } from './cooldowns.ts';
import { settleRun } from './outcomes.ts';
import type { AssignedCard } from './queue.ts';
import { watchRun } from './watchdog.ts';

const MOST_REMINDERS = 2;
const REMINDER =
  'Your task is still open: a reply does not finish it. Call kanban_complete with your result, or kanban_block with what you need.';

/** The agent goes on in its own earlier conversation about this card, if it has one. */
function conversationFor(host: Host, card: AssignedCard): Conversation {
  const history = host.sessions.of(card.agent);
  const earlier = runsOf(host.board, card.id).findLast(
    ({ profile, role }) => profile === card.agent && role === card.stage,
  );
  if (earlier && hasSession(history, earlier.session)) return { ...history, session: earlier.session };
  return createSession(history, { title: card.title, source: 'task', task: card.id });
}

function ownerOf(
  host: Host,
  card: AssignedCard,
  run: number,
  stay: Stay,
  conversation: Conversation,
): RunOwner {
  const { workspace, mounts } = stay;
  let reminders = 0;
  let words = '';
  return {
    card: { task: card.id, run, role: card.stage },
    stay,
    workspace,
    mounts,
    env: { TROUPE_KANBAN_TASK: card.id, TROUPE_KANBAN_BOARD: card.board, TROUPE_KANBAN_WORKSPACE: workspace },
    catchUp: () => briefSession(host, card.id, conversation, stay),
    atRest() {
      words = lastWords(conversation) || words;
      if (reminders++ < MOST_REMINDERS)
        return void enqueue(conversation, { text: REMINDER, origin: 'runtime' });
      return {
        kind: 'protocol_violation',
        reason: {
          en: `${card.agent} stopped without calling kanban_complete or kanban_block. Its last words: ${words}`,
          zh: `${card.agent} 没有提交结果就停下了。它最后说：${words}`,
        },
      };
    },
    park: (item) => blockCard(host.board, card.id, card.agent, wordsOf(item), { outcome: 'parked' }),
  };
}

/** A card whose folder or history cannot be opened waits for the person, and holds up no other card. */
function prepare(
  host: Host,
  card: AssignedCard,
): { workspace: string | null; conversation: Conversation } | undefined {
  try {
    return { workspace: makeWorkspace(host.profiles, card), conversation: conversationFor(host, card) };
  } catch (error) {
    giveUpOn(host.board, { task: card.id, profile: card.agent }, phraseOf(error));
    return undefined;
  }
}

function claim(host: Host, worker: Worker, record: () => number): number {
  try {
    return host.db.transaction(record);
  } catch (error) {
    void worker.end();
    throw error;
  }
}

export function workCard(host: Host, card: AssignedCard): { run: number; done: Promise<void> } | undefined {
  const prepared = prepare(host, card);
  if (!prepared) return undefined;
  const { workspace, conversation } = prepared;
  const { profile, session } = conversation;

  const account = accountOf(host.profiles.endpoints(profile));

  // The worker is blank until the claim has committed, so a crash here leaves nothing running.
  const worker = host.workers.take();
  const id = claim(host, worker, () => {
    moveCard(host.board, card.id, 'start', { actor: profile, changes: { workspace, workspaceFixed: 1 } });
    return insertRun(host.board, {
      task: card.id,
      profile,
      role: card.stage,
      session,
      pid: worker.pid,
      scope: worker.scope,
      terminal: host.profiles.settings(profile).terminal,
    });
  });
  const run = { id, task: card.id, profile };

  async function converse(stay: Stay): Promise<RunEnd> {
    // Nothing could stop the run while its workspace was being made ready.
    if (!isLive(host.board, id) || host.leaving || host.released.has(profile)) return { kind: 'halted' };
    const owner = ownerOf(host, card, id, stay, conversation);
    return watchRun(host, card.id, conversation, runSession(host, conversation, owner, worker));
  }

  async function work(): Promise<void> {
    const opening = askingAboutHosts(host, run, () => openStay(host, run));
    const end = await opening.then(converse, (error): RunEnd => ({
      kind: 'failed',
      reason: phraseOf(error),
    }));
    if (end.kind === 'model_failed' && passes(end.failure))
      coolDown(host.dispatch.cooldowns, account, end.failure);
    await worker.end();
    const trouble = await endAfar(host, run);
    await opening.then(
      (stay) => stay.close(),
      () => {},
    );
    await untilStored(host, () => {
      settleRun(host, run, end);
      endOrHold(host, run, trouble);
    });
  }
  return { run: id, done: work() };
}
