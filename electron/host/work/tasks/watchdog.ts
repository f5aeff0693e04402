// Ends a run that is dead, stuck or overdue. Its clocks count ticks, and a sleeping computer makes none.
import { awaitsBudget } from '#host/runs/budgets/reserve.ts';
import { stopRun } from '#host/runs/halt.ts';
import { liveRun, type Run } from '#host/runs/run.ts';
import { isStarting } from '#host/runs/runtimes/acp.ts';
import { parseCall } from '#host/runs/tools/parse-call.ts';
import { readTask } from '#host/state/board/tasks.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { lastMessage } from '#host/state/sessions/messages.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { RunEnd } from '#shared/channel.ts';
import { durationWords } from '#shared/duration.ts';

const TICK_MS = 1000;
const LONGEST_SILENCE_S = 60;

/** Seconds awake since the run began, since its worker last answered, and since it last got anywhere. */
interface Clocks {
  running: number;
  silent: number;
  idle: number;
}

/** A task's run with those of its subagents. */
const runsBeside = (host: WorkContext, { worker }: Run): Run[] =>
  [...host.runs.values()].filter((run) => run.worker === worker);

/** Changes with every step and every streamed word, of the run or of a subagent in its worker. */
const progressOf = (host: WorkContext, root: Run): string =>
  JSON.stringify(
    runsBeside(host, root).map((run) => [
      run.modelCalls,
      // Waiting for other runs' calls to settle is not being stuck, and a program's start has a limit of its own.
      (awaitsBudget(run) || isStarting(run)) && Date.now(),
      run.activity.doing,
      run.draft?.text.length,
      run.draft?.reasoning.length,
    ]),
  );

/** A command's or a model's own timeout extends the time after which the run counts as stalled. */
function secondsAskedFor({ conversation, activity, models }: Run): number {
  if (activity.doing.kind === 'thinking' || activity.doing.kind === 'retry')
    return Math.max(...models.flatMap((it) => [it.firstTokenTimeout ?? 0, it.idleTimeout ?? 0]));
  const message = lastMessage(conversation);
  const call = message?.role === 'assistant' && message.calls.find(({ state }) => state === 'started');
  const parsed = call && parseCall(call);
  return parsed && 'args' in parsed ? ((parsed.args as { timeout?: number }).timeout ?? 0) : 0;
}

function judge(host: WorkContext, task: string, run: Run, clocks: Clocks): RunEnd | undefined {
  const { max_runtime: usual, stall_timeout: patience } = host.profiles.team().kanban;
  const limit = readTask(host.board, task).maxRuntime ?? usual;
  if (clocks.running >= limit) {
    const time = durationWords(limit);
    const reason = {
      en: `The run passed its time limit of ${time.en}.`,
      zh: `运行超过了 ${time.zh}的时限。`,
    };
    return { kind: 'timed_out', reason };
  }
  if (clocks.silent > Math.min(patience, LONGEST_SILENCE_S)) {
    const reason = { en: 'The worker process stopped answering.', zh: '工作进程不再响应。' };
    return { kind: 'stalled', reason };
  }
  if (
    clocks.idle > patience &&
    clocks.idle > patience + Math.max(...runsBeside(host, run).map(secondsAskedFor))
  ) {
    const time = durationWords(patience);
    const reason = { en: `The run made no progress for ${time.en}.`, zh: `运行已有 ${time.zh}没有进展。` };
    return { kind: 'stalled', reason };
  }
  return undefined;
}

/** Watches a run until `ending`, which gives the watchdog's reason if that is why it ended. */
export function watchRun(
  host: WorkContext,
  task: string,
  conversation: Conversation,
  ending: Promise<RunEnd>,
): Promise<RunEnd> {
  const clocks: Clocks = { running: 0, silent: 0, idle: 0 };
  let progress = '';

  function tick(run: Run): void {
    const seen = progressOf(host, run);
    clocks.running += 1;
    clocks.silent += 1;
    clocks.idle = seen === progress ? clocks.idle + 1 : 0;
    progress = seen;
    // A worker that has died rejects this, and has ended the run by dying.
    run.worker.rpc.heartbeat().then(
      () => (clocks.silent = 0),
      () => {},
    );
    const end = judge(host, task, run, clocks);
    if (!end) return;
    clearInterval(timer);
    void stopRun(run, end);
  }

  const timer = setInterval(() => {
    const run = liveRun(host, conversation);
    try {
      if (run) tick(run);
    } catch (error) {
      host.fault(error);
    }
  }, TICK_MS);
  return ending.finally(() => clearInterval(timer));
}
