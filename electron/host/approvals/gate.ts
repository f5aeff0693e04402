// Holds a risky call until the person has said yes.
import { type Approval, type Risk, RISKS } from '#shared/approvals.ts';
import { shortened } from '#shared/text.ts';
import { ask } from '../inbox/ask.ts';
import { itemOfCall, type NewItem } from '../inbox/items.ts';
import type { CallContext, Outcome } from '../tools/host-tool.ts';
import { type Proposal, proposalOf, propose } from './proposal.ts';
import { fingerprint, fits, isAllowed } from './standing.ts';

/** The stored answer that approves. Answers are trimmed, so no words of the person can be taken for it. */
export const APPROVED = ' approved ';

const LONGEST_STANDING = 2000;
const LONGEST_LINE = 200;

export function approvalItem(approval: Approval): Pick<NewItem, 'kind' | 'message' | 'detail'> {
  const { en, zh } = RISKS[approval.risks[0]];
  const line = shortened(approval.command, LONGEST_LINE);
  const phrase = { en: `${en}: ${line}`, zh: `${zh}：${line}` };
  return { kind: 'approval', message: phrase.en, detail: { phrase, approval } };
}

/** Has the person decide on one action. Gives nothing once they have approved it. */
export function requireApproval(context: CallContext, approval: Approval): Outcome | undefined {
  const asked = ask(
    { ...context, key: `${context.key}:${fingerprint(approval)}` },
    { ...approvalItem(approval), choices: [] },
  );
  if (asked === 'awaiting') return asked;
  if (asked.answer === APPROVED) return undefined;
  const verdict = asked.answer === null ? 'went on without approving this' : 'denied this';
  const note = asked.answer ? `\nTheir note: ${asked.answer}` : '';
  return {
    text: `Not run: the person ${verdict}. Do not try to get the same effect another way.${note}`,
    isError: true,
  };
}

function decide(context: CallContext, { action, findings, steps }: Proposal): Outcome | undefined {
  const { host, run, key } = context;
  const { mode, allow, deny } = host.profiles.settings(run.conversation.profile).approvals;
  const forbidden = deny.find((pattern) => [action.command, ...steps].some((step) => fits(pattern, step)));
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
  const bound = { ...action, ...(paths.length > 0 && { paths }) };
  // A no that was given stands, though the settings have since changed.
  const wasAsked = itemOfCall(host.board, `${key}:${fingerprint(bound)}`)?.open === 0;
  if (!wasAsked && (mode === 'off' || isAllowed(allow, { action: bound, findings, steps }))) return undefined;

  const repeatable =
    gravest === 'mcp' || (action.tool !== 'process' && action.command.length <= LONGEST_STANDING);
  return requireApproval(context, { ...bound, risks: [gravest, ...others], repeatable });
}

export async function approvalFirst(
  context: CallContext,
  tool: string,
  args: unknown,
): Promise<Outcome | undefined> {
  const proposal = await proposalOf(context, tool, args);
  return proposal && decide(context, proposal);
}

/** A check runs in the workspace, with none of the agent's exports. */
export const approveCheck = async (
  context: CallContext,
  { command }: { command: string },
): Promise<Outcome | undefined> =>
  decide(context, await propose(context, 'terminal', { kind: 'command', command }, { shell: null }));
