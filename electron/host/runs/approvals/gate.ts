// Holds a risky call until the person has said yes.
import { withReadOnly } from '#backends/sandbox/read-only.ts';
import { realPath } from '#host/base/files/paths.ts';
import { ask } from '#host/runs/ask.ts';
import type { ToolGate } from '#host/runs/context.ts';
import { readOnlyIn } from '#host/runs/recording/recording.ts';
import type { CallContext, Outcome } from '#host/runs/tool.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { type ItemContent, itemOfCall } from '#host/state/inbox/items.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import {
  type Approval,
  type ApprovalScope,
  type PassingFolder,
  type Risk,
  RISKS,
} from '#shared/approvals.ts';
import type { ShellState } from '#shared/backend.ts';
import { shortened } from '#shared/text.ts';
import type { Action } from '#shared/tools/declare.ts';
import { fingerprint, fits, isAllowed } from './allow-rules.ts';
import { type Proposal, proposalOf } from './proposal.ts';
import { underSandbox } from './sandboxed.ts';

/** The stored answer that approves. Answers are trimmed, so no words of the person can be taken for it. */
export const APPROVED = ' approved ';

type Verdict = Awaited<ReturnType<ToolGate>>;

const LONGEST_RULE = 2000;
const LONGEST_LINE = 200;

export function approvalItem(approval: Approval): ItemContent<'approval'> {
  const { en, zh } = RISKS[approval.risks[0]];
  const line = shortened(approval.command, LONGEST_LINE);
  const phrase = { en: `${en}: ${line}`, zh: `${zh}：${line}` };
  return { kind: 'approval', message: phrase.en, detail: { phrase, approval } };
}

/** Approves, but keeps the call in the sandbox, which the person has given more paths. */
export const APPROVED_INSIDE = ' approved inside ';

const keyOf = ({ key }: CallContext, scope: ApprovalScope): string => `${key}:${fingerprint(scope)}`;

function objectionIn(answer: string | null): Outcome | undefined {
  if (answer === APPROVED || answer === APPROVED_INSIDE) return undefined;
  const verdict = answer === null ? 'went on without approving this' : 'denied this';
  const note = answer ? `\nTheir note: ${answer}` : '';
  return {
    text: `Not run: the person ${verdict}. Do not try to get the same effect another way.${note}`,
    isError: true,
    cause: answer === null ? 'skipped' : 'denied',
    ...(answer && { display: { kind: 'answer', text: answer } }),
  };
}

/** Has the person decide on one action. Gives nothing once they have approved it. */
export function requireApproval(context: CallContext, approval: Approval): Outcome | undefined {
  const asked = ask({ ...context, key: keyOf(context, approval) }, approvalItem(approval));
  return asked === 'awaiting' ? asked : objectionIn(asked.answer);
}

/** A scratch folder or a worktree, which no later task will have. */
function passingFolder({ host, run: { owner } }: CallContext): PassingFolder | undefined {
  if (!owner.claim) return undefined;
  const { workspaceKind: kind, repository } = readTask(host.board, owner.claim.task);
  if (kind !== 'scratch' && kind !== 'worktree') return undefined;
  return {
    path: realPath(owner.target.workspace),
    name: kind === 'scratch' ? '<scratch>' : `<worktree of ${repository}>`,
  };
}

function boundScope({ scope, findings }: Proposal): Proposal['scope'] {
  const paths = [...new Set(findings.flatMap(({ path }) => path ?? []))];
  return { ...scope, ...(paths.length > 0 && { paths }) };
}

/** The answer that the call has had for this scope. A yes to running unconfined also holds inside a sandbox. */
const answerTo = (context: CallContext, scope: ApprovalScope): { answer: string | null } | undefined =>
  [scope, { ...scope, inside: undefined }]
    .map((it) => itemOfCall(context.host.board, keyOf(context, it)))
    .find((item) => item?.open === 0);

function decide(context: CallContext, proposal: Proposal): Verdict {
  const { host, run } = context;
  const { scope, findings, onlyOnce, leaving } = proposal;
  const { mode, allow } = host.profiles.settings(run.conversation.profile).approvals;
  const [gravest, ...others] = (Object.keys(RISKS) as Risk[]).filter((risk) =>
    findings.some((it) => it.risk === risk),
  );
  if (!gravest) return undefined;
  const bound = boundScope(proposal);
  const goAhead = leaving && 'unsandboxed';
  // Once the person has answered, the answer counts, even if the settings would now allow the call.
  const asked = answerTo(context, bound);
  if (asked) return asked.answer === APPROVED ? goAhead : objectionIn(asked.answer);

  const passing = passingFolder(context);
  if ((mode === 'off' && !leaving) || isAllowed(allow, { ...proposal, scope: bound }, passing))
    return goAhead;
  const repeatable = gravest === 'mcp' || (!onlyOnce && scope.command.length <= LONGEST_RULE);
  return requireApproval(context, { ...bound, ...leaving, risks: [gravest, ...others], repeatable, passing });
}

function forbiddenIn({ host, run }: CallContext, { scope, steps }: Proposal): Outcome | undefined {
  const { deny } = host.profiles.settings(run.conversation.profile).approvals;
  // SQL, and the names of programs on macOS and Windows, mean the same in any case.
  const texts = [scope.command, ...steps].map((text) => text.toLowerCase());
  const forbidden = deny.find((pattern) => texts.some((text) => fits(pattern.toLowerCase(), text)));
  if (!forbidden) return undefined;
  return {
    text: `Not run: the person has forbidden "${forbidden}". Do not work around that.`,
    isError: true,
    cause: 'denied',
  };
}

/** Gives nothing unless the person has forbidden the command. */
export const forbiddenCommand = async (context: CallContext, command: string): Promise<Outcome | undefined> =>
  forbiddenIn(context, await proposalOf(context, 'terminal', { kind: 'command', command }, null, undefined));

/** Gives nothing when the action may go ahead where the run works. */
export async function admitAction(
  context: CallContext,
  tool: string,
  action: Action,
  shell: ShellState | null,
): Promise<Verdict> {
  const policy = context.run.owner.target.sandbox;
  const sandbox = policy && withReadOnly(policy, readOnlyIn(context.run) ?? []);
  const proposal = await proposalOf(context, tool, action, shell, sandbox);
  const forbidden = forbiddenIn(context, proposal);
  if (forbidden) return forbidden;
  // A process that is given input stays where it was started, which may be outside.
  if (!sandbox || action.kind === 'input' || action.kind === 'mcp' || action.kind === 'workspace')
    return decide(context, proposal);
  // A no stands, also if the sandbox has come to contain the action since.
  const earlier = proposal.findings.length > 0 && answerTo(context, boundScope(proposal));
  const objection = earlier && objectionIn(earlier.answer);
  if (objection) return objection;
  const left = await underSandbox(context, sandbox, action, proposal, shell);
  return (left.leaving && forbiddenIn(context, left)) ?? decide(context, left);
}

export const approvalFirst: ToolGate = (context, tool, args) => {
  const action = tool.action(args);
  return action && admitAction(context, tool.name, action, readValue(context.run.conversation, 'shell'));
};
