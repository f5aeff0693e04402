// Calls of a vendor's own tools pass the same gates as Troupe's. The agent's program runs them, and it has ended by the
// time that the person says yes. So a yes is kept for when the agent makes the same call again.
import type { RunsContext } from '#host/runs/context.ts';
import { workspaceFirst } from '#host/runs/recording/recording.ts';
import { type Run, setDoing } from '#host/runs/run.ts';
import type { Tool } from '#host/runs/tool.ts';
import { admitCall, keyOfCall } from '#host/runs/tools/admit.ts';
import { actionOfCall } from '#host/runs/tools/parse-call.ts';
import { finishCall, markCall, NOT_RUN, readCall } from '#host/state/sessions/calls.ts';
import { readValue, storeValue } from '#host/state/sessions/sessions.ts';
import type { Admission, CallRef } from '#shared/channel.ts';
import type { ToolCall } from '#shared/session.ts';
import { type Action, EVERY_RUN } from '#shared/tools/declare.ts';
import { toolDeclarations } from '#shared/tools/index.ts';

const APPROVED =
  'Not run yet: the person has now approved it. Make exactly the same call again. It is allowed once.';

/** A tool of the program's, as the gates see it. */
export const toolOfProgram = (name: string, action: (args: unknown) => Action | undefined): Tool => ({
  name,
  action,
  toolset: 'runtime',
  effect: 'write',
  offeredTo: EVERY_RUN,
  usesBackend: true,
  spec: () => ({ name, description: '', parameters: {}, reads: false }),
});

/** A tool that has no counterpart among Troupe's is judged like an MCP server's. Its name begins with the runtime's. */
function toolWithoutCounterpart({ name, own }: ToolCall): Tool | undefined {
  if (toolDeclarations.has(name)) return undefined;
  const [server = '', ...rest] = name.split('_');
  const tool = rest.join('_');
  return toolOfProgram(name, (args) => ({ kind: 'mcp', server, tool, args, readOnly: own?.reads === true }));
}

const actionOf = (call: ToolCall): string =>
  JSON.stringify([call.name, actionOfCall(call) ?? call.arguments]);

/** The key under which the call's action has been asked about. */
function keyOf(run: Run, ref: CallRef): string {
  const action = actionOf(readCall(run.conversation, ref));
  const allowed = readValue(run.conversation, 'allowedOnce')?.find((it) => it.action === action);
  return allowed?.key ?? keyOfCall(run, ref);
}

/** Ends with the first that is not let through. */
export async function admitOwnCalls(host: RunsContext, run: Run, refs: CallRef[]): Promise<Admission[]> {
  const { conversation } = run;
  const keys = refs.map((ref) => keyOf(run, ref));
  const admissions: Admission[] = [];
  for (const [at, ref] of refs.entries()) {
    const tool = toolWithoutCounterpart(readCall(conversation, ref));
    const admission = await admitCall(host, run, ref, { key: keys[at], tool });
    admissions.push(admission);
    if (admission.kind === 'run') continue;
    for (const each of refs)
      if (readCall(conversation, each).state !== 'awaiting') finishCall(conversation, each, NOT_RUN);
    return admissions;
  }
  const allowed = readValue(conversation, 'allowedOnce') ?? [];
  const unused = allowed.filter(({ key }) => !keys.includes(key));
  if (unused.length < allowed.length) storeValue(conversation, 'allowedOnce', unused);
  return admissions;
}

export function allowOnce(run: Run, ref: CallRef): void {
  const { conversation } = run;
  const allowed = { action: actionOf(readCall(conversation, ref)), key: keyOfCall(run, ref) };
  conversation.db.transaction(() => {
    storeValue(conversation, 'allowedOnce', [...(readValue(conversation, 'allowedOnce') ?? []), allowed]);
    markCall(conversation, ref, 'awaiting');
    finishCall(conversation, ref, { ...NOT_RUN, text: APPROVED });
  });
}

/** A yes that the agent has not used by the time that it has had its say is void. */
export function forgetAllowed({ conversation }: Run): void {
  if (readValue(conversation, 'allowedOnce')?.length) storeValue(conversation, 'allowedOnce', []);
}

export async function startOwnCall(host: RunsContext, run: Run, ref: CallRef): Promise<void> {
  const call = readCall(run.conversation, ref);
  markCall(run.conversation, ref, 'started');
  setDoing(host, run, { kind: 'tool', name: call.name, subject: call.subject });
  const tool = toolOfProgram(call.name, () => actionOfCall(call));
  await workspaceFirst({ host, run, key: keyOfCall(run, ref) }, tool, {});
}
