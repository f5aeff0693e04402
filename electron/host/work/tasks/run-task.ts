// The life of a task's run, from top to bottom. The dispatcher starts one for each task that is free to run.
import { nextSlice } from '#host/base/utils/slices.ts';
import type { Worker } from '#host/base/workers/worker.ts';
import { runSession } from '#host/runs/lifecycle/run-session.ts';
import type { RunOwner } from '#host/runs/run.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import type { AssignedTask } from '#host/state/board/lists.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { insertRun, isLive, markUnsandboxed, type RunRef, runsOf } from '#host/state/board/run-records.ts';
import { blockTask, giveUpOn } from '#host/state/board/steer.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { isFiring } from '#host/state/schedules/firings.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { lastWords } from '#host/state/sessions/messages.ts';
import { enqueue } from '#host/state/sessions/queue.ts';
import { createSession, hasSession } from '#host/state/sessions/sessions.ts';
import type { BriefPart, WorkContext } from '#host/work/context.ts';
import { makeWorkspace } from '#host/workspaces/leases/choose.ts';
import { openLease, type WorkspaceLease } from '#host/workspaces/leases/lease.ts';
import { confineTask, tidyAfterTask } from '#host/workspaces/sandbox/confine.ts';
import { disarmRepositories } from '#host/workspaces/sandbox/disarm.ts';
import { requireNoPlantedLink } from '#host/workspaces/sandbox/links.ts';
import { backendOf, type BackendTarget, filesAt, workingFolder } from '#host/workspaces/targets/target.ts';
import type { RunEnd } from '#shared/channel.ts';
import { wordsOf } from '#shared/inbox.ts';
import { phraseOf } from '#shared/refusal.ts';
import { briefSession } from './briefs/brief.ts';
import { refitBrief, unlessBriefTooLong } from './briefs/overflow.ts';
import { reviewPart } from './briefs/review.ts';
import { followRun } from './checks/follow-files.ts';
import { coolDown, isTransient } from './dispatch/cooldowns.ts';
import { endOrHold, endRemoteProcesses } from './dispatch/remote-runs.ts';
import { successorOf } from './fallback.ts';
import { askingAboutHosts } from './host-keys.ts';
import { settleRun, untilStored } from './outcomes.ts';
import { stopAnswer } from './questions.ts';
import { tidyIfQuiet } from './quiet.ts';
import { setUpRun } from './set-up/set-up-run.ts';
import { watchRun } from './watchdog.ts';

const MOST_REMINDERS = 2;
const REMINDER =
  'Your task is still open: a reply does not finish it. Call kanban_complete with your result, or kanban_block with what you need.';

/** A task that a run holds, with the process that is to work it. */
interface Claimed {
  card: AssignedTask;
  run: RunRef;
  conversation: Conversation;
  worker: Worker;
  /** Whose rate limits the run meets. */
  account: string;
}

/** Nothing when the task could not be claimed, and now waits for the person. */
export function runTask(
  host: WorkContext,
  card: AssignedTask,
): { run: number; done: Promise<void> } | undefined {
  const claimed = claim(host, card);
  return claimed && { run: claimed.run.id, done: work(host, claimed) };
}

async function work(host: WorkContext, claimed: Claimed): Promise<void> {
  const { run, conversation, worker } = claimed;
  let lease: WorkspaceLease | undefined;
  let target: BackendTarget | undefined;
  let end: RunEnd = { kind: 'halted' };
  try {
    await stopAnswer(host, conversation);
    // Prepare: make the folder or worktree, send the inputs, and start on the baseline.
    lease = await askingAboutHosts(host, run, () => openLease(host, run));
    target = await confineTask(host, readTask(host.board, run.task), lease);
    if (target.sandboxFailed) markUnsandboxed(host.board, run);
    // The policy and the prompt would be one long step for the host.
    await nextSlice();
    // A stop or a shutdown during that found no run to stop, so look again.
    const mayGoOn = (): boolean =>
      isLive(host.board, run.id) && !host.leaving && !host.released.has(run.profile);
    if (mayGoOn()) await setUpRun(host, run, worker.scope, lease, target);
    const reader = { task: run.task, conversation, lease };
    const isReview = claimed.card.stage === 'review' && mayGoOn();
    const review = isReview ? await reviewPart(host, readTask(host.board, run.task), reader) : undefined;
    if (mayGoOn()) {
      // Brief and run. The agent completes the task with a tool call, which is `completeTask`, and that ends the run.
      refitBrief(host, reader);
      const running = runSession(host, {
        conversation,
        owner: ownerOf(host, claimed, lease, target, review),
        worker,
      });
      end = unlessBriefTooLong(conversation, await watchRun(host, run.task, conversation, running));
    }
  } catch (error) {
    end = { kind: 'failed', reason: phraseOf(error) };
  }
  await settle(host, claimed, { lease, target }, conversation.mask(end));
}

/** The agent goes on in its own earlier conversation about this task, if it has one. */
function conversationFor(host: WorkContext, card: AssignedTask): Conversation {
  const history = host.sessions.of(card.agent);
  const earlier = runsOf(host.board, card.id).findLast(
    ({ profile, role }) => profile === card.agent && role === card.stage,
  );
  if (earlier && hasSession(history, earlier.session)) return { ...history, session: earlier.session };
  return createSession(history, { title: card.title, source: 'task', task: card.id });
}

/** Moves the task to `running`, in one transaction with the record of its run. */
function claim(host: WorkContext, card: AssignedTask): Claimed | undefined {
  const { board, profiles } = host;
  const { id: task, agent: profile, stage: role } = card;
  let workspace, conversation;
  try {
    const given = card.repository ?? card.workspace;
    if (given && filesAt(backendOf(profiles, profile)) !== 'remote') requireNoPlantedLink(host, given);
    workspace = makeWorkspace(profiles, card);
    conversation = conversationFor(host, card);
  } catch (error) {
    // A folder or history that cannot be opened must hold up no other task.
    giveUpOn(board, { task, profile }, phraseOf(error));
    return undefined;
  }
  const { account } = requireRuntime(host, profile);
  // The worker is blank until the claim has committed, so a crash here leaves nothing running.
  const worker = host.workers.take();
  const record = { task, profile, role, session: conversation.session, pid: worker.pid, scope: worker.scope };
  try {
    const id = host.db.transaction(() => {
      moveTask(board, task, 'start', { actor: profile, changes: { workspace, workspaceFixed: 1 } });
      return insertRun(board, { ...record, terminal: profiles.settings(profile).terminal });
    });
    return { card, run: { id, task, profile }, conversation, worker, account };
  } catch (error) {
    void worker.end();
    throw error;
  }
}

/** Briefs the agent before each model call, reminds one that stops early, and blocks the task when it has to ask. */
function ownerOf(
  host: WorkContext,
  { card, run, conversation }: Claimed,
  lease: WorkspaceLease,
  target: BackendTarget,
  review: BriefPart | undefined,
): RunOwner {
  let reminders = 0;
  let words = '';
  return {
    claim: { task: card.id, run: run.id, role: card.stage, lease, isFiring: isFiring(host.board, card.id) },
    target,
    env: {
      TROUPE_KANBAN_TASK: card.id,
      TROUPE_KANBAN_BOARD: card.board,
      TROUPE_KANBAN_WORKSPACE: workingFolder(target),
    },
    catchUp: () => briefSession(host, card.id, conversation, lease, review),
    atRest() {
      words = lastWords(conversation) || words;
      if (reminders++ < MOST_REMINDERS)
        return void enqueue(conversation, { text: REMINDER, origin: 'runtime' });
      return {
        kind: 'protocol_violation',
        reason: {
          en: `${card.agent} stopped without handing in a result. Its last words: ${words}`,
          zh: `${card.agent} 没有提交结果就停下了。它最后说：${words}`,
        },
      };
    },
    park: (item) => blockTask(host.board, card.id, card.agent, wordsOf(item), { outcome: 'parked' }),
  };
}

/** Ends the run's processes, records its last changes, and gives it an outcome. Only then can the task run again. */
async function settle(
  host: WorkContext,
  { run, worker, account }: Claimed,
  { lease, target }: { lease?: WorkspaceLease; target?: BackendTarget },
  end: RunEnd,
): Promise<void> {
  // With somebody to take over, the agent's other tasks must not wait for the reset: each is handed on in its turn.
  if (end.kind === 'model_failed' && isTransient(end.failure) && !successorOf(host, run, end.failure))
    coolDown(host.dispatch.cooldowns, account, end.failure);
  await worker.end();
  // From the first run on, since one that crashed had no end.
  if (target)
    await disarmRepositories(host, target, runsOf(host.board, run.task)[0]?.startedAt ?? 0).catch(host.fault);
  const trouble = await endRemoteProcesses(host, run);
  if (lease && !trouble) await followRun(host.board, run.task, lease).catch(host.fault);
  await lease?.close();
  if (!trouble) await tidyIfQuiet(host, run.task);
  await untilStored(host, () => {
    settleRun(host, run, end);
    endOrHold(host, run, trouble);
  });
  if (!host.leaving) await tidyAfterTask(host, run.task);
}
