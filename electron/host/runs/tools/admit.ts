// The one path of every tool call: validate it, ask the gates, then run it here or hand it to the worker.
import { maskIn } from '#host/agents/masking/mask.ts';
import { once, type WriteResult } from '#host/base/storage/idempotency.ts';
import type { RunsContext, ToolGate } from '#host/runs/context.ts';
import { readOnlyIn } from '#host/runs/recording/recording.ts';
import { type Run, setDoing } from '#host/runs/run.ts';
import type { CallContext, Outcome, Tool } from '#host/runs/tool.ts';
import { finishCall, markCall, readCall } from '#host/state/sessions/calls.ts';
import type { Admission, CallRef } from '#shared/channel.ts';
import { Refusal } from '#shared/refusal.ts';
import type { ToolCall } from '#shared/session.ts';
import { toolDeclarations } from '#shared/tools/index.ts';
import { offeredTool } from './catalog.ts';
import { parseCall } from './parse-call.ts';

const READ_ONLY =
  'Not run: the task is finished, and you are only answering a question. Only tools that read work now.';

/** A refusal is the model's to read. */
function asResult(error: unknown): Outcome {
  if (error instanceof Refusal) return { text: error.message, isError: true };
  throw error;
}

async function runHere(
  context: CallContext,
  { effect }: Tool,
  execute: () => WriteResult<Outcome>,
): Promise<Outcome> {
  if (effect === 'read') return (await execute()) as Outcome;
  // The board and the history are separate files, so a crash can come between an effect and its stored result.
  return once(context.host.db, context.key, execute, {
    keep: (outcome) => outcome !== 'awaiting',
    mask: context.run.conversation.mask,
  });
}

const letOut = new WeakSet<Run>();

/** Whether any of the run's calls has been let out of its sandbox. */
export const hasLeftSandbox = (run: Run): boolean => letOut.has(run);

type Decision = Outcome | { args: unknown; tool?: string; unsandboxed?: true };

const switchedOff = (name: string): Outcome => ({
  text: `${name} has been switched off for you.`,
  isError: true,
});

async function passGates(context: CallContext, tool: Tool, args: unknown): Promise<Decision> {
  const { host, run } = context;
  if (tool.passesOn) {
    const real = tool.passesOn(args);
    const target = offeredTool(host, run.owner, real.name);
    if (!target) return switchedOff(real.name);
    const decision = await passGates(context, target, real.args);
    return decision !== 'awaiting' && 'args' in decision ? { ...decision, tool: real.name } : decision;
  }
  let unsandboxed: true | undefined;
  for (const gate of host.features.toolGates) {
    const objection = await gate(context, tool, args);
    if (objection === 'unsandboxed') unsandboxed = true;
    else if (objection) return objection;
  }
  if (unsandboxed) letOut.add(run);
  const { run: execute } = tool;
  return execute ? runHere(context, tool, () => execute(context, args)) : { args, unsandboxed };
}

async function decide(context: CallContext, call: ToolCall, given: Tool | undefined): Promise<Decision> {
  const { host } = context;
  const { tools, owner } = context.run;
  const { listedFor, alwaysFor } = toolDeclarations.get(call.name) ?? {};
  // A subagent has only the tools that it was given, and those that every subagent has.
  const isUnlisted = listedFor && (!owner.parent || alwaysFor?.includes('subagent'));
  if (!given && !tools.has(call.name) && !isUnlisted) {
    return { text: `There is no tool "${call.name}". Yours are: ${[...tools].join(', ')}.`, isError: true };
  }
  const parsed = parseCall(call);
  if ('problem' in parsed) return { text: parsed.problem, isError: true };
  // A session keeps the tool list that it began with, but a tool that is switched off stops working at once.
  const tool = given ?? offeredTool(host, owner, call.name);
  if (owner.readOnly && tool?.effect !== 'read' && !call.own?.reads)
    return { text: READ_ONLY, isError: true };
  return tool ? passGates(context, tool, parsed.args).catch(asResult) : switchedOff(call.name);
}

/** It leaves out the profile's name, which can change while a call awaits. A clone never resumes a copied call. */
export const keyOfCall = ({ conversation }: Run, ref: CallRef): string =>
  `${conversation.session}:${ref.message}:${ref.position}`;

/** `key` is that of an earlier call whose answers count for this one. `tool` is for a call of no tool of Troupe's. */
export async function admitCall(
  host: RunsContext,
  run: Run,
  ref: CallRef,
  { key = keyOfCall(run, ref), tool }: { key?: string; tool?: Tool } = {},
): Promise<Admission> {
  if (run.closing) return { kind: 'end', end: run.closing };
  const { conversation } = run;
  const call = readCall(conversation, ref);
  setDoing(host, run, { kind: 'tool', name: call.name, subject: call.subject });

  const decision = await decide({ host, run, key }, call, tool);
  if (decision === 'awaiting') {
    markCall(conversation, ref, 'awaiting');
    return { kind: 'end', end: run.close({ kind: 'parked' }) };
  }
  if ('text' in decision) return { kind: 'settled', call: finishCall(conversation, ref, decision) };
  if (run.closing) return { kind: 'end', end: run.closing };
  markCall(conversation, ref, 'started');
  return { kind: 'run', ...decision, readOnly: readOnlyIn(run) };
}

/** An agent that has read a file sees masks in it. Saving those would destroy the secrets that they stand for. */
export const keepMasksOut: ToolGate = ({ host }, tool, args) => {
  const text = tool.writtenText?.(args);
  const mask = text && maskIn(host.profiles, text.join('\n'));
  if (!mask) return undefined;
  return {
    text: `Not written: ${mask} only stands for a secret that is hidden from you. Leave that text alone and patch around it, or have the program read the secret from its environment.`,
    isError: true,
  };
};
