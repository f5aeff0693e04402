// What stands between an agent's "done" and the task's.
import type { Backend } from '#backends/backend.ts';
import { withBackend, withoutSandbox } from '#backends/index.ts';
import { specWithReadOnly } from '#backends/sandbox/read-only.ts';
import { noteRemoteRun } from '#host/runs/approvals/prepare-backend.ts';
import { showOutput } from '#host/runs/lifecycle/steps.ts';
import { setDoing, type TaskClaim } from '#host/runs/run.ts';
import type { CallContext, Outcome } from '#host/runs/tool.ts';
import { bindResults, checksOf, type StoredCheck, storeResult, verdictOf } from '#host/state/board/checks.ts';
import { approveTask, handIn } from '#host/state/board/review.ts';
import { lastMessage } from '#host/state/sessions/messages.ts';
import type { WorkContext } from '#host/work/context.ts';
import { tooLargeToUndo } from '#host/workspaces/changes/too-large.ts';
import { backendSpec, workingFolder } from '#host/workspaces/targets/target.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import type { cardTools } from '#shared/tools/card.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import { unheardComments } from './briefs/brief.ts';
import { findArtifact, keepArtifacts } from './checks/artifacts.ts';
import { checkExactFiles, fingerprintOf, workIn } from './checks/exact-files.ts';
import { followRun } from './checks/follow-files.ts';
import {
  admitChecks,
  describeDisturbance,
  failedCheck,
  missingArtifact,
  rejectWork,
} from './checks/judge.ts';
import { runChecks } from './checks/run-checks.ts';
import { requireClaim } from './claim.ts';
import { endQuietly, mayBeQuiet } from './quiet.ts';

type Report = ArgsOf<typeof cardTools.kanban_complete>;

/** The paths of the artifacts on this machine, or what to answer in place of completing the task. */
type Verified = string[] | Outcome;

/** A summary that was written in the same reply as a call that then failed tells of what did not happen. */
export function failuresFirst({ run }: CallContext<WorkContext>): ToolResult | undefined {
  const reply = lastMessage(run.conversation);
  const failed = reply?.role === 'assistant' && reply.calls.find(({ result }) => result?.isError);
  if (!failed) return undefined;
  return {
    text: `Not finished yet: ${failed.name} failed after you wrote this summary. Mend that or tell of it, then finish again.`,
    isError: true,
  };
}

/** A reviewer's approval runs them only if they have not passed on the files as they now are. */
async function checksDue(
  { host: { board }, run }: CallContext<WorkContext>,
  { task, role, lease }: TaskClaim,
): Promise<StoredCheck[]> {
  const checks = checksOf(board, task);
  if (role === 'work' || checks.length === 0) return checks;
  // What it has left running could still change the files.
  if (await run.worker.rpc.hasProcesses(run.conversation.session)) return checks;
  await lease.collect();
  await followRun(board, task, lease);
  return verdictOf(board, task) === 'passed' ? [] : checks;
}

/** Gives nothing when they all pass. */
async function passChecks(
  context: CallContext<WorkContext>,
  claim: TaskClaim,
  checks: StoredCheck[],
  backendFor: (check: StoredCheck) => Backend,
): Promise<Outcome | undefined> {
  const { host, run } = context;
  const { failures, files, disturbed } = await checkExactFiles({
    look: () => claim.lease.currentFolder().then(workIn),
    run: () =>
      claim.lease.recorder.during(() =>
        runChecks(host.profiles, backendFor, workingFolder(run.owner.target), checks, {
          signal: run.signal,
          onStart({ command }) {
            setDoing(host, run, { kind: 'tool', name: 'terminal', subject: command });
            showOutput(host, run, '');
          },
          onOutput: (text) => showOutput(host, run, text),
          onResult: (check) => storeResult(host.board, check, claim.task, claim.run),
        }),
      ),
    hasProcesses: () => run.worker.rpc.hasProcesses(run.conversation.session),
    endProcesses: async () =>
      void (await Promise.all([
        run.worker.rpc.endProcesses(run.conversation.session),
        ...[...new Set(checks.map(backendFor))].map((backend) => backend.endProcesses()),
      ])),
  }).catch((error: unknown) => {
    if (!run.closing) throw error;
    return { failures: [], files: null, disturbed: [] };
  });
  if (run.closing || !files) return 'awaiting';
  bindResults(host.board, claim.task, claim.run, fingerprintOf(files));
  if (failures.length === 0) return undefined;
  const outputs = failures.map(({ result }) => result?.output);
  const note = disturbed.length > 0 ? describeDisturbance(disturbed) : undefined;
  return rejectWork(context, claim, failures.map(failedCheck), outputs, note);
}

/** Looks for the artifacts and runs the checks, in a shell that has none of the agent's exports. */
async function verify(
  context: CallContext<WorkContext>,
  claim: TaskClaim,
  claimed: string[],
): Promise<Verified> {
  const { host, run } = context;
  const { target, env } = run.owner;
  const checks = await checksDue(context, claim);
  if (claimed.length + checks.length === 0) return [];
  noteRemoteRun(host, run);
  const spec = backendSpec(host.profiles, target, {
    env,
    scope: `${run.worker.scope}/${run.conversation.session}/checks`,
  });
  return withBackend(
    specWithReadOnly(spec, tooLargeToUndo(target, claim.lease.recorder.unrestorable())),
    async (backend): Promise<Verified> => {
      const artifacts = await Promise.all(claimed.map((path) => findArtifact(run, backend, path)));
      const absent = artifacts.filter(({ info }) => !info).map(({ path }) => missingArtifact(path));
      // When the run closes meanwhile, the call stays open, and is made again if the run goes on.
      if (run.closing) return 'awaiting';
      if (absent.length > 0) return rejectWork(context, claim, absent);

      const letOut = await admitChecks(context, checks);
      if (!Array.isArray(letOut)) return letOut;
      if (checks.length > 0) {
        // A backend starts nothing until it is used.
        const objection = await withBackend(withoutSandbox(spec), (outside) =>
          passChecks(context, claim, checks, (check) => (letOut.includes(check) ? outside : backend)),
        );
        if (objection) return objection;
      }
      return keepArtifacts(host, run, claim, backend, artifacts);
    },
  );
}

/** Moves the task to its reviewer or to done, if the run still holds it and has heard all that was said. */
export function acceptWork(
  context: CallContext<WorkContext>,
  { summary, metadata, artifacts = [], quiet }: Report,
): ToolResult {
  const { board } = context.host;
  const { conversation } = context.run;
  const { task, role } = requireClaim(context);
  if (unheardComments(board, task, conversation).some(({ author }) => author !== conversation.profile)) {
    return {
      text: 'Not finished yet: a comment has just arrived. Read it, then finish again.',
      isError: true,
    };
  }
  const result = { outcome: 'completed', summary, metadata } as const;
  if (role === 'review') {
    approveTask(board, task, conversation.profile, summary, result);
    return { text: 'You approved the work. The task is done.' };
  }
  if (quiet && mayBeQuiet(board, task, artifacts)) {
    endQuietly(board, task, conversation.profile, result);
    return { text: 'The task is over, and nobody is told of it.' };
  }
  const reviewer = handIn(board, task, conversation.profile, summary, { ...result, artifacts });
  return { text: reviewer ? 'The work has gone to its reviewer.' : 'The task is done.' };
}

/** `kanban_complete`: asks the guards, verifies the work, makes it safe to hand over, and only then accepts it. */
export async function completeTask(
  context: CallContext<WorkContext>,
  report: Report,
): Promise<Outcome | (() => Outcome)> {
  const claim = requireClaim(context);
  for (const guard of context.host.features.completionGuards) {
    const objection = guard(context, claim);
    if (objection) return objection;
  }
  try {
    const artifacts = await verify(context, claim, report.artifacts ?? []);
    if (!Array.isArray(artifacts)) return artifacts;
    const objections = await claim.lease.handOver();
    if (objections.length > 0) return rejectWork(context, claim, objections);
    return () => acceptWork(context, { ...report, artifacts });
  } catch (error) {
    return { text: `Not run: ${phraseOf(error).en}`, isError: true };
  }
}
