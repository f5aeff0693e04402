// A firing must not set its own schedule off. No system says who changed a file, so its time is held against the
// firing's calls. A file that changed during a command may still be somebody else's, so the agent is told of it.
import { basename } from 'node:path';
import type { ModelGate, RunHook } from '#host/runs/context.ts';
import { rootOf, type Run } from '#host/runs/run.ts';
import { hasLeftSandbox } from '#host/runs/tools/admit.ts';
import { actionOfCall, parseCall } from '#host/runs/tools/parse-call.ts';
import { checksOf } from '#host/state/board/checks.ts';
import { addEvent, saveStamp, stampsOf } from '#host/state/schedules/events.ts';
import { firingOf } from '#host/state/schedules/firings.ts';
import { findSchedule } from '#host/state/schedules/schedules.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { enqueue } from '#host/state/sessions/queue.ts';
import type { WorkContext } from '#host/work/context.ts';
import { permits } from '#shared/sandbox.ts';
import { watchedPath } from '#shared/schedule.ts';
import type { ToolCall } from '#shared/session.ts';
import { toolDeclarations } from '#shared/tools/index.ts';
import { listFiles } from './brief.ts';
import { readWatched } from './folder.ts';

/** A file system's clock ticks more slowly than the process's. */
const TICK_MS = 20;
const MOST_NAMED = 200;

/** When a call could change files. One that runs in the host has no start of its own, and one in the background no end. */
function spanOf(call: ToolCall, askedAt: number): { from: number; to: number } {
  const parsed = parseCall(call);
  const goesOn = 'args' in parsed && (parsed.args as { background?: unknown }).background === true;
  const to = goesOn || call.finishedAt === null ? Infinity : call.finishedAt + 1;
  return { from: (call.startedAt ?? askedAt) - TICK_MS, to };
}

/** Whether a call has written the file, if that changed while the call ran. */
function wrote(run: Run, call: ToolCall, path: string, hasChecks: boolean): 'yes' | 'maybe' | 'no' {
  const { sandbox } = run.owner.target;
  const action = actionOfCall(call);
  // It was refused, or still waits for the person.
  if (action && call.startedAt === null) return 'no';
  if (action?.kind === 'file')
    return action.access === 'write' && basename(action.path) === basename(path) ? 'yes' : 'no';
  if (!toolDeclarations.has(call.name)) return 'maybe';
  const isCommand = action ? action.kind !== 'workspace' : call.name === 'kanban_complete' && hasChecks;
  const isKeptOut = sandbox && !permits(sandbox, { path, access: 'write' }) && !hasLeftSandbox(run);
  return isCommand && !isKeptOut ? 'maybe' : 'no';
}

/** Stamps the files that the run's calls may have changed, and hands `report` those of which that is not certain. */
async function claimChanges(
  { board, home }: WorkContext,
  run: Run,
  report: (paths: string[], schedule: string) => void,
): Promise<void> {
  const { claim } = rootOf(run).owner;
  const schedule = claim?.isFiring && findSchedule(board, firingOf(board, claim.task)?.schedule ?? '');
  const watched = schedule && watchedPath(schedule.schedule);
  if (!watched) return;
  const calls = readMessages(run.conversation).flatMap((message) =>
    message.role === 'assistant'
      ? message.calls.map((call) => ({ call, ...spanOf(call, message.createdAt) }))
      : [],
  );
  if (calls.length === 0) return;
  // A folder that cannot be read is reported when it is next looked at.
  const files = await readWatched(home, watched).catch(() => []);
  const hasChecks = checksOf(board, claim.task).length > 0;
  board.db.transaction(() => {
    const known = stampsOf(board, schedule.id);
    const doubtful: string[] = [];
    for (const [path, { stamp, changedAt }] of files) {
      if (known.get(path) === stamp) continue;
      const verdicts = calls
        .filter(({ from, to }) => from <= changedAt && changedAt < to)
        .map(({ call }) => wrote(run, call, path, hasChecks));
      if (verdicts.every((verdict) => verdict === 'no')) continue;
      saveStamp(board, schedule.id, path, stamp);
      if (!verdicts.includes('yes')) doubtful.push(path);
    }
    if (doubtful.length > 0) report(doubtful, schedule.id);
  });
}

export const tellOfOwnWork: ModelGate<WorkContext> = async (host, run) => {
  await claimChanges(host, run, (paths, schedule) => {
    const heading =
      'These watched files changed while your calls ran. Any that is not your own work has just arrived, and is part of this task';
    enqueue(rootOf(run).conversation, {
      text: listFiles(heading, paths.slice(0, MOST_NAMED)),
      origin: 'runtime',
    });
    for (const name of paths.slice(MOST_NAMED)) addEvent(host.board, schedule, { kind: 'aside', name });
  });
  return undefined;
};

/** What its last calls changed can only be named to the next firing. */
export const ownWorkHook: RunHook<WorkContext> = {
  ended: (host, run) =>
    claimChanges(host, run, (paths, schedule) => {
      for (const name of paths) addEvent(host.board, schedule, { kind: 'aside', name });
    }),
};
