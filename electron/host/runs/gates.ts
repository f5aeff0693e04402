// Policy enters a run here: every gate is asked before each model call or tool call, and the first to object wins.
import type { RunEnd } from '#shared/channel.ts';
import { prepareBackend } from '../backends/reach.ts';
import { guardWork } from '../checks/completion.ts';
import { planFirst } from '../goals/gate.ts';
import type { Host } from '../host.ts';
import { recallAtStart } from '../memory/external.ts';
import { keepMasksOut } from '../secrets/write-back.ts';
import { subagentsFirst } from '../subagents/wait.ts';
import { isOffered } from '../tools/catalog.ts';
import type { CallContext, Outcome } from '../tools/host-tool.ts';
import type { Run } from './run.ts';

const MAX_MODEL_CALLS = 500;

type Verdict<T> = T | undefined | Promise<T | undefined>;

/** Ends the run in place of the next model call. */
export type ModelGate = (host: Host, run: Run) => Verdict<RunEnd>;

/** Answers a call in the tool's place, or makes it await a person. */
export type ToolGate = (context: CallContext, name: string, args: unknown) => Verdict<Outcome>;

const stepLimit: ModelGate = (_host, run) => {
  if (run.modelCalls < MAX_MODEL_CALLS) return undefined;
  return {
    kind: 'failed',
    reason: {
      en: `The run was stopped after ${MAX_MODEL_CALLS} model calls without finishing.`,
      zh: `运行在 ${MAX_MODEL_CALLS} 次模型调用后仍未完成，已被停止。`,
    },
  };
};

/** A session keeps the tool list that it began with, but a toolset that is switched off stops working at once. */
const stillOffered: ToolGate = ({ host, run }, name) =>
  isOffered(host, run.conversation.profile, run.owner, name)
    ? undefined
    : { text: `${name} has been switched off for you.`, isError: true };

export const modelGates: ModelGate[] = [stepLimit, recallAtStart];
export const toolGates: ToolGate[] = [
  stillOffered,
  subagentsFirst,
  planFirst,
  keepMasksOut,
  prepareBackend,
  guardWork,
];
