// Policy enters a run here: every gate is asked before each model call or tool call, and the first to object wins.
import type { RunEnd } from '#shared/channel.ts';
import { approvalFirst } from '../approvals/gate.ts';
import { prepareBackend } from '../backends/reach.ts';
import { guardWork } from '../checks/completion.ts';
import { planFirst } from '../goals/gate.ts';
import type { Host } from '../host.ts';
import { recallAtStart } from '../memory/external.ts';
import { keepMasksOut } from '../secrets/write-back.ts';
import { subagentsFirst } from '../subagents/wait.ts';
import { isOffered } from '../tools/catalog.ts';
import type { CallContext, Outcome } from '../tools/host-tool.ts';
import { reserveCall } from '../usage/reserve.ts';
import { breakLoops, limitSteps } from './loops.ts';
import type { Run } from './run.ts';

type Verdict<T> = T | undefined | Promise<T | undefined>;

/** Ends the run in place of the next model call. */
export type ModelGate = (host: Host, run: Run) => Verdict<RunEnd>;

/** Answers a call in the tool's place, or makes it await a person. */
export type ToolGate = (context: CallContext, name: string, args: unknown) => Verdict<Outcome>;

/** A session keeps the tool list that it began with, but a toolset that is switched off stops working at once. */
const stillOffered: ToolGate = ({ host, run }, name) =>
  isOffered(host, run.conversation.profile, run.owner, name)
    ? undefined
    : { text: `${name} has been switched off for you.`, isError: true };

export const modelGates: ModelGate[] = [limitSteps, breakLoops, recallAtStart, reserveCall];
export const toolGates: ToolGate[] = [
  stillOffered,
  subagentsFirst,
  planFirst,
  keepMasksOut,
  prepareBackend,
  guardWork,
  approvalFirst,
];
