// The one path of every tool call: validate it, ask the gates, then run it here or hand it to the worker.
import type { Admission, CallRef } from '#shared/channel.ts';
import { Refusal } from '#shared/refusal.ts';
import type { ToolCall } from '#shared/session.ts';
import type { hostToolDeclarations } from '#shared/tools/index.ts';
import { sshModeTools } from '../backends/ssh-mode.ts';
import { cardTools } from '../dispatch/card-tools.ts';
import { messagingTools } from '../gateway/chats/send-message.ts';
import { historyTools } from '../history/search-tool.ts';
import type { Host } from '../host.ts';
import { clarifyTools } from '../inbox/clarify.ts';
import { kanbanTools } from '../lead/tools.ts';
import { memoryTools } from '../memory/tool.ts';
import { toolGates } from '../runs/gates.ts';
import { type Run, setDoing } from '../runs/run.ts';
import { cronjobTools } from '../schedules/cronjob.ts';
import { finishCall, markCall, readCall } from '../sessions/calls.ts';
import { skillTools } from '../skills/tools.ts';
import { once } from '../storage/receipts.ts';
import { delegationTools } from '../subagents/tool.ts';
import { todoTools } from '../todo/todos.ts';
import { declarations } from './catalog.ts';
import type { CallContext, HostTools, Outcome } from './host-tool.ts';
import { parseCall } from './parse-call.ts';

const hostTools: HostTools<typeof hostToolDeclarations> = {
  ...memoryTools,
  ...skillTools,
  ...todoTools,
  ...clarifyTools,
  ...sshModeTools,
  ...delegationTools,
  ...cronjobTools,
  ...messagingTools,
  ...historyTools,
  ...cardTools,
  ...kanbanTools,
};

type AnyHostTool = (context: CallContext, args: unknown) => Outcome | Promise<Outcome>;

async function runHere(context: CallContext, name: keyof typeof hostTools, args: unknown): Promise<Outcome> {
  const execute = (): Outcome | Promise<Outcome> => (hostTools[name] as AnyHostTool)(context, args);
  try {
    if (declarations.get(name)?.reads) return await execute();
    // The board and the history are separate files, so a crash can come between an effect and its stored result.
    return await once(context.host.db, context.key, execute, (outcome) => outcome !== 'awaiting');
  } catch (error) {
    if (error instanceof Refusal) return { text: error.message, isError: true };
    throw error;
  }
}

async function decide(context: CallContext, call: ToolCall): Promise<Outcome | { args: unknown }> {
  const { tools } = context.run;
  if (!tools.has(call.name)) {
    return { text: `There is no tool "${call.name}". Yours are: ${[...tools].join(', ')}.`, isError: true };
  }
  const parsed = parseCall(call);
  if ('problem' in parsed) return { text: parsed.problem, isError: true };
  for (const gate of toolGates) {
    const objection = await gate(context, call.name, parsed.args);
    if (objection) return objection;
  }
  return call.name in hostTools ? runHere(context, call.name as keyof typeof hostTools, parsed.args) : parsed;
}

export async function admitCall(host: Host, run: Run, ref: CallRef): Promise<Admission> {
  if (run.closing) return { kind: 'end', end: run.closing };
  const { conversation } = run;
  const call = readCall(conversation, ref);
  // Not the profile's name, which can change while a call awaits; a clone's copy of the call never resumes.
  const key = `${conversation.session}:${ref.message}:${ref.position}`;
  setDoing(host, run, { kind: 'tool', name: call.name, subject: call.subject });

  const decision = await decide({ host, run, key }, call);
  if (decision === 'awaiting') {
    markCall(conversation, ref, 'awaiting');
    run.closing ??= { kind: 'parked' };
    return { kind: 'end', end: run.closing };
  }
  if ('text' in decision) return { kind: 'settled', call: finishCall(conversation, ref, decision) };
  if (run.closing) return { kind: 'end', end: run.closing };
  markCall(conversation, ref, 'started');
  return { kind: 'run', args: decision.args };
}
