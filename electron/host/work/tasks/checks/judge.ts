// Which checks may run, and what follows when an agent's "done" is refused.
import { admitAction } from '#host/runs/approvals/gate.ts';
import type { ToolGate } from '#host/runs/context.ts';
import type { TaskClaim } from '#host/runs/run.ts';
import type { CallContext, Outcome } from '#host/runs/tool.ts';
import { rejectionsOf, type StoredCheck } from '#host/state/board/checks.ts';
import { giveUpOn } from '#host/state/board/steer.ts';
import { recordEvent } from '#host/state/databases/board.ts';
import type { WorkContext } from '#host/work/context.ts';
import { PERSON } from '#shared/profile.ts';
import { joined, type Phrase } from '#shared/refusal.ts';
import { paragraphs } from '#shared/text.ts';
import type { Check } from '#shared/workspace.ts';

/** Like a tool gate: it answers in the place of `kanban_complete`, or makes that await a person. */
type CheckGate = (context: CallContext<WorkContext>, check: StoredCheck) => ReturnType<ToolGate>;

/**
 * A check gives nobody a shell who could not reach one. A lead has none, but may ask of a teammate's shell in a check
 * what it may ask in the task's text.
 */
const someoneHasShell: CheckGate = ({ host: { profiles }, run }, { author, command }) => {
  const { profile } = run.conversation;
  const hasShell = (name: string): boolean =>
    !profiles.has(name) || (profiles.settings(name).toolsets?.includes('terminal') ?? true);
  if (hasShell(author) || hasShell(profile)) return undefined;
  return {
    text: `The check "${command}" was written by ${author}, who may not run commands, and nor may you. Ask the person with kanban_block.`,
    isError: true,
  };
};

/** A check runs in the workspace, with none of the agent's exports. */
const approveCheck: CheckGate = (context, { command }) =>
  admitAction(context, 'terminal', { kind: 'command', command }, null);

/** The person's own checks are not judged. */
const checkGates: CheckGate[] = [someoneHasShell, approveCheck];

/** Gives the checks that are to run outside the sandbox, or else what to answer. */
export async function admitChecks(
  context: CallContext<WorkContext>,
  checks: StoredCheck[],
): Promise<StoredCheck[] | Outcome> {
  const outside = checks.filter(({ author, unsandboxed }) => author === PERSON && unsandboxed);
  for (const check of checks.filter(({ author }) => author !== PERSON)) {
    for (const gate of checkGates) {
      const verdict = await gate({ ...context, key: `${context.key}:check:${check.id}` }, check);
      if (verdict === 'unsandboxed') outside.push(check);
      else if (verdict) return verdict;
    }
  }
  return outside;
}

export const missingArtifact = (path: string): Phrase => ({
  en: `The artifact ${path} does not exist.`,
  zh: `交付文件 ${path} 不存在。`,
});

export const failedCheck = ({ command, result }: Pick<Check, 'command' | 'result'>): Phrase =>
  typeof result?.exitCode === 'number'
    ? {
        en: `The check “${command}” failed with exit code ${result.exitCode}.`,
        zh: `检查“${command}”未通过，退出码为 ${result.exitCode}。`,
      }
    : { en: `The check “${command}” ran out of time.`, zh: `检查“${command}”超时。` };

const MOST_NAMED = 10;

/** Why checks that had passed were run again. */
export const describeDisturbance = (paths: string[]): string =>
  `The checks passed at first, but these files changed while they ran: ${paths.slice(0, MOST_NAMED).join(', ')}${paths.length > MOST_NAMED ? ', …' : ''}. \
So your background processes were ended, and the checks were run again. If a check needs such a process, have logs and other output written outside the workspace, or where git ignores them.`;

export function rejectWork(
  { host, run }: CallContext<WorkContext>,
  { task, role }: TaskClaim,
  causes: Phrase[],
  outputs: (string | undefined)[] = [],
  note?: string,
): Outcome {
  const { board } = host;
  const limit = host.profiles.team().kanban.check_limit;
  const cause = joined(causes);
  const left = board.db.transaction(() => {
    recordEvent(board, task, 'rejected', null, cause);
    const tries = limit - rejectionsOf(board, task);
    if (tries > 0) return tries;
    const reason = {
      en: `${cause.en} The agent has used up its tries (${limit}). Unblock the task with advice, or change its checks.`,
      zh: `${cause.zh}智能体的尝试次数（${limit}）已用完。请附上建议后解除阻塞，或修改检查。`,
    };
    giveUpOn(board, { task, profile: run.conversation.profile }, reason, { outcome: 'failed', error: cause });
    return 0;
  });
  const wayOut = role === 'review' ? 'or send the work back' : 'then finish again';
  const advice =
    left > 0 ? `Mend this, ${wayOut}. Tries left: ${left}.` : 'The task now waits for the person.';
  return {
    text: paragraphs('Not done.', ...causes.flatMap(({ en }, at) => [en, outputs[at]]), note, advice),
    isError: true,
  };
}
