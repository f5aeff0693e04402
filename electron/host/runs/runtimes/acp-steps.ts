// What the host does for the run of another vendor's agent, beside the steps that every runtime takes.
import { launchOf } from '#host/agents/adapters/launch.ts';
import { prepareBackend } from '#host/runs/approvals/prepare-backend.ts';
import { chargeReport, closeReport, reachedCap } from '#host/runs/budgets/reported.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { fixReadOnly, recordThroughout, workspaceFirst } from '#host/runs/recording/recording.ts';
import { roomIn } from '#host/runs/room.ts';
import { type Run, setDoing } from '#host/runs/run.ts';
import { subjectOf } from '#host/runs/tools/parse-call.ts';
import { interruptCalls, leaveCallsBehind, replaceResult } from '#host/state/sessions/calls.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import {
  appendReply,
  appendUser,
  lastMessage,
  lastReplyId,
  readMessagesFrom,
  storeUsage,
} from '#host/state/sessions/messages.ts';
import { enqueue } from '#host/state/sessions/queue.ts';
import { readSession, readValue, storeValue } from '#host/state/sessions/sessions.ts';
import { syncMirrors, takeNews } from '#host/workspaces/sandbox/mirror/sync.ts';
import type { AcpHostFunctions, AgentSession, AgentStart, TurnUsage } from '#shared/acp.ts';
import type { CallRef, RunEnd } from '#shared/channel.ts';
import { verbatim } from '#shared/refusal.ts';
import { presetOf, type RuntimeName } from '#shared/runtimes.ts';
import type { Reply, ToolResult, UserContent } from '#shared/session.ts';
import { noAction } from '#shared/tools/declare.ts';
import { admitOwnCalls, allowOnce, forgetAllowed, startOwnCall, toolOfProgram } from './acp-calls.ts';
import { promptOf } from './acp-prompt.ts';
import { starting } from './acp.ts';

const NEW_SESSION =
  'Your earlier session could not be resumed, so Troupe has started a new one with its own record of the conversation.';

const LONGEST_RETRY_S = 120;

/** By run: the reply that shows the usage of the turn in progress. */
const firstReplies = new WeakMap<Run, number>();

const runtimeOf = ({ profiles }: RunsContext, { conversation }: Run): RuntimeName =>
  profiles.settings(conversation.profile).runtime.name ?? 'custom';

function updateAgent(conversation: Conversation, changes: { through: number } | { cost: number }): void {
  const agent = readValue(conversation, 'agent');
  if (agent) storeValue(conversation, 'agent', { ...agent, ...changes });
}

async function prepareAgent(host: RunsContext, run: Run): Promise<AgentStart | { end: RunEnd }> {
  const { profiles } = host;
  const { conversation, owner } = run;
  const runtime = runtimeOf(host, run);
  const preset = presetOf(runtime);
  starting.add(run);
  const name = preset?.label ?? runtime;
  setDoing(host, run, { kind: 'waiting', on: { en: `Starting ${name}`, zh: `正在启动 ${name}` } });
  const context = { host, run, key: `${conversation.session}:${lastMessage(conversation)?.id}:start` };
  for (const gate of [prepareBackend, workspaceFirst]) {
    const objection = await gate(context, toolOfProgram(runtime, noAction), {});
    if (objection === 'awaiting') return { end: run.close({ kind: 'parked' }) };
    if (typeof objection === 'object') return { end: { kind: 'failed', reason: verbatim(objection.text) } };
  }
  // Only the presets are known to ask before they change anything.
  if (!preset) await recordThroughout(host, run);
  const { model, options, command } = profiles.settings(conversation.profile).runtime;
  const { stall_timeout: stallTimeout } = profiles.team().kanban;
  return {
    runtime,
    label: preset?.label ?? command ?? runtime,
    launch: launchOf(profiles, conversation.profile, owner.target.settings.backend),
    model: readSession(conversation).model ?? model ?? null,
    options,
    readOnly: await fixReadOnly(host, run),
    stallTimeout: owner.claim ? null : stallTimeout,
    retryTimeout: Math.min(LONGEST_RETRY_S, stallTimeout / 2),
  };
}

/** None once a message that it knows has been taken back, or another runtime has replied. */
function agentSession(host: RunsContext, run: Run): AgentSession | null {
  const { conversation } = run;
  const agent = readValue(conversation, 'agent');
  starting.add(run);
  if (agent?.runtime !== runtimeOf(host, run)) return null;
  const [known, ...later] = readMessagesFrom(conversation, agent.through, -1);
  // A reply with no provider is what had streamed when the person stopped it.
  const isOwn = later.every((message) => message.role === 'user' || message.provider === '');
  return known?.id === agent.through && isOwn ? agent : null;
}

function beginTurn(host: RunsContext, run: Run, { id, isNew }: { id: string; isNew: boolean }): UserContent {
  const { conversation } = run;
  starting.delete(run);
  setDoing(host, run, { kind: 'thinking' });
  firstReplies.delete(run);
  closeReport(host, run);
  return conversation.db.transaction(() => {
    const lastReply = lastReplyId(conversation);
    if (isNew && lastReply) appendUser(conversation, { text: NEW_SESSION, origin: 'runtime' });
    const messages = readMessagesFrom(conversation, isNew ? 0 : (lastReply ?? 0), -1);
    const cost = isNew ? 0 : (readValue(conversation, 'agent')?.cost ?? 0);
    const through = messages.at(-1)?.id ?? 0;
    storeValue(conversation, 'agent', { runtime: runtimeOf(host, run), id, cost, through });
    return promptOf(messages, isNew, roomIn(host.profiles, conversation));
  });
}

function storeStep(host: RunsContext, run: Run, reply: Reply): number {
  const { conversation } = run;
  run.draft = null;
  for (const hook of host.features.runHooks) hook.replied?.(host, run);
  return conversation.db.transaction(() => {
    leaveCallsBehind(conversation);
    if (reply.calls.length === 0) forgetAllowed(run);
    const { id } = appendReply(conversation, conversation.mask(reply), subjectOf);
    updateAgent(conversation, { through: id });
    if (!firstReplies.has(run)) firstReplies.set(run, id);
    return id;
  });
}

async function storeOwnResult(host: RunsContext, run: Run, ref: CallRef, result: ToolResult): Promise<void> {
  const { conversation, owner } = run;
  await syncMirrors(host, owner.target.sandbox).catch(host.fault);
  replaceResult(conversation, ref, result);
  for (const text of takeNews(host, owner.target.sandbox)) enqueue(conversation, { text, origin: 'runtime' });
}

async function reportUsage(host: RunsContext, run: Run, report: TurnUsage): Promise<boolean> {
  const { conversation } = run;
  const usage = await chargeReport(host, run, report);
  const reply = firstReplies.get(run);
  conversation.db.transaction(() => {
    if (reply) storeUsage(conversation, reply, usage);
    if (report.sessionCost !== undefined) updateAgent(conversation, { cost: report.sessionCost });
  });
  return reachedCap(host, run) !== undefined;
}

/** `runOf` gives only the runs of the worker that asks. */
export const acpFunctions = (
  host: RunsContext,
  runOf: (session: string) => Run,
): Omit<AcpHostFunctions, 'storePlan'> => ({
  prepareAgent: (session) => prepareAgent(host, runOf(session)),
  agentSession: async (session) => agentSession(host, runOf(session)),
  beginTurn: async (session, agent) => beginTurn(host, runOf(session), agent),
  storeStep: async (session, reply) => storeStep(host, runOf(session), reply),
  admitOwnCalls: (session, refs) => admitOwnCalls(host, runOf(session), refs),
  startOwnCall: (session, ref) => startOwnCall(host, runOf(session), ref),
  storeOwnResult: (session, ref, result) => storeOwnResult(host, runOf(session), ref, result),
  allowOnce: async (session, ref) => allowOnce(runOf(session), ref),
  reportUsage: (session, report) => reportUsage(host, runOf(session), report),
  interruptCalls: async (session) => interruptCalls(runOf(session).conversation),
});
