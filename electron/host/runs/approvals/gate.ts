// Holds a risky call until the person has said yes.
import { ask } from '#host/runs/ask.ts';
import type { ToolGate } from '#host/runs/context.ts';
import type { CallContext, Outcome } from '#host/runs/tool.ts';
import { type ItemContent, itemOfCall } from '#host/state/inbox/items.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import { type Approval, type Risk, RISKS } from '#shared/approvals.ts';
import type { ShellState } from '#shared/backend.ts';
import { shortened } from '#shared/text.ts';
import type { Action } from '#shared/tools/declare.ts';
import { fingerprint, fits, isAllowed } from './allow-rules.ts';
import { type Proposal, proposalOf } from './proposal.ts';

/** The stored answer that approves. Answers are trimmed, so no words of the person can be taken for it. */
export const APPROVED = ' approved ';

const LONGEST_RULE = 2000;
const LONGEST_LINE = 200;

export function approvalItem(approval: Approval): ItemContent<'approval'> {
  const { en, zh } = RISKS[approval.risks[0]];
  const line = shortened(approval.command, LONGEST_LINE);
  const phrase = { en: `${en}: ${line}`, zh: `${zh}：${line}` };
  return { kind: 'approval', message: phrase.en, detail: { phrase, approval } };
}

/** Has the person decide on one action. Gives nothing once they have approved it. */
export function requireApproval(context: CallContext, approval: Approval): Outcome | undefined {
  const asked = ask({ ...context, key: `${context.key}:${fingerprint(approval)}` }, approvalItem(approval));
  if (asked === 'awaiting') return asked;
  if (asked.answer === APPROVED) return undefined;
  const verdict = asked.answer === null ? 'went on without approving this' : 'denied this';
  const note = asked.answer ? `\nTheir note: ${asked.answer}` : '';
  return {
    text: `Not run: the person ${verdict}. Do not try to get the same effect another way.${note}`,
    isError: true,
  };
}

function decide(context: CallContext, { scope, findings, steps, onlyOnce }: Proposal): Outcome | undefined {
  const { host, run, key } = context;
  const { mode, allow, deny } = host.profiles.settings(run.conversation.profile).approvals;
  const forbidden = deny.find((pattern) => [scope.command, ...steps].some((step) => fits(pattern, step)));
  if (forbidden) {
    return {
      text: `Not run: the person has forbidden "${forbidden}". Do not work around that.`,
      isError: true,
    };
  }

  const [gravest, ...others] = (Object.keys(RISKS) as Risk[]).filter((risk) =>
    findings.some((it) => it.risk === risk),
  );
  if (!gravest) return undefined;
  const paths = [...new Set(findings.flatMap(({ path }) => path ?? []))];
  const bound = { ...scope, ...(paths.length > 0 && { paths }) };
  // Once the person has answered, the answer counts, even if the settings would now allow the call.
  const wasAsked = itemOfCall(host.board, `${key}:${fingerprint(bound)}`)?.open === 0;
  if (!wasAsked && (mode === 'off' || isAllowed(allow, { scope: bound, findings, steps }))) return undefined;

  const repeatable = gravest === 'mcp' || (!onlyOnce && scope.command.length <= LONGEST_RULE);
  return requireApproval(context, { ...bound, risks: [gravest, ...others], repeatable });
}

/** Gives nothing when the action may go ahead. */
export const admitAction = async (
  context: CallContext,
  tool: string,
  action: Action,
  shell: ShellState | null,
): Promise<Outcome | undefined> => decide(context, await proposalOf(context, tool, action, shell));

export const approvalFirst: ToolGate = (context, tool, args) => {
  const action = tool.action(args);
  return action && admitAction(context, tool.name, action, readValue(context.run.conversation, 'shell'));
};
