// One turn of another vendor's agent, from a prompt to its answer. ACP can only allow or refuse a call, so whenever
// Troupe has more to say it interrupts the turn, and says it in the next prompt.
import { randomUUID } from 'node:crypto';
import { setImmediate as nextTick } from 'node:timers/promises';
import type * as acp from '@agentclientprotocol/sdk/unstable';
import type { AgentStart } from '#shared/acp.ts';
import type { Admission, RunEnd } from '#shared/channel.ts';
import { paced } from '#shared/paced.ts';
import type { ToolResult, UserContent } from '#shared/session.ts';
import { paragraphs } from '#shared/text.ts';
import { asOnTerminal } from '../tools/output.ts';
import type { RunContext } from './context.ts';
import { endOf, retryIn } from './failure.ts';
import { isProgress, isTroupesTool, planIn, withUpdate } from './own-tools.ts';
import type { LiveSession } from './session.ts';
import { openSteps, type Tracked } from './steps.ts';
import { openTimers } from './timers.ts';
import { openMeter, tokensIn } from './usage.ts';
import { QUIRKS } from './vendors.ts';

/** How long an interrupted agent has to end its turn and report its usage, before its program is ended. */
const GRACE_MS = { interrupt: 10_000, stop: 1500 };
/** Agents give an MCP call a minute. The result of a longer one, such as of a task's checks, comes in the next prompt. */
const CALL_PATIENCE_MS = 45_000;

const TURN_OVER: ToolResult = { text: 'Troupe has ended your turn, and will tell you how this call went.' };

export interface Lent {
  admission: Admission & { kind: 'run' };
  finish(this: void, end: Pick<acp.ToolCallUpdate, 'status' | 'rawOutput'>): void;
}

export interface Turn {
  /** The run's end, or nothing when it goes on. */
  ended: Promise<RunEnd | undefined>;
  hear(update: acp.SessionUpdate): void;
  /** The agent will try a model call again, which failed with these words. */
  retries(said: string): void;
  permit(call: acp.ToolCallUpdate): Promise<boolean>;
  /** Admits a job that the agent wants Troupe to do for it. */
  lend(kind: acp.ToolKind, rawInput: object): Promise<Lent | undefined>;
  callTool(name: string, args: unknown): Promise<ToolResult>;
  hasProcesses(): boolean;
  /** Resolves when the agent has stopped. A call of Troupe's that is in progress goes on. */
  halt(): Promise<unknown>;
}

export function playTurn(run: RunContext, start: AgentStart, live: LiveSession, prompt: UserContent): Turn {
  const { host, session, agent, stop } = run;
  const { id: sessionId, connection } = live;
  const steps = openSteps(run, () => ({ provider: start.runtime, model: live.model }));
  const quirks = QUIRKS[start.runtime];
  const meter = openMeter(live, quirks.reportsLastCall);
  const over = new AbortController();
  const timers = openTimers(start, live, over.signal, interrupt);
  const overdue = Promise.withResolvers<null>();
  let printing: Tracked | undefined;
  const show = paced(() => {
    if (printing && !printing.isOver && !over.signal.aborted)
      host.showOutput(session, asOnTerminal(printing.described.output));
  });
  let isInterrupted = false;
  let end: RunEnd | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  const track = (update: acp.ToolCallUpdate): Tracked => steps.track(quirks.reword?.(update) ?? update);

  function interrupt(why?: RunEnd): void {
    end ??= why;
    if (!isInterrupted) connection.agent.notify('session/cancel', { sessionId }).catch(() => {});
    isInterrupted = true;
    const isUrgent = stop.aborted || why?.kind === 'stalled';
    timers.after(isUrgent ? GRACE_MS.stop : GRACE_MS.interrupt, () => overdue.resolve(null));
  }

  function modelWrote(text: string): void {
    timers.recover();
    meter.wrote(text);
  }

  /** What the agent does is stored in the order in which it arrived. */
  function inOrder<T>(work: () => Promise<T>): Promise<T | undefined> {
    timers.stir();
    const done = queue.then(work).catch((error: unknown) => void interrupt(endOf(error, start.label)));
    queue = done;
    return done;
  }

  /** Between two calls: the gates may end the run, and there may be messages for the agent. */
  async function checkIn(): Promise<UserContent[]> {
    const step = await agent.steps.nextStep();
    if ('end' in step) interrupt(step.end);
    return 'end' in step ? [] : step.messages.filter((message) => message.role === 'user');
  }

  async function afterOwnCall(): Promise<void> {
    const { latest, behind } = steps.running();
    if (isInterrupted || latest > 0 || (behind > 0 && !live.canSteer)) return;
    const messages = await checkIn();
    if (messages.length === 0) return;
    const request = {
      sessionId,
      prompt: live.blocksOf(messages),
      _meta: { steering: { idleBehavior: 'promptRequired' } },
    };
    const steered = live.canSteer
      ? await connection.agent.request<{ outcome?: string }>('_session/steering', request).catch(() => null)
      : null;
    if (steered?.outcome !== 'injected') interrupt();
  }

  async function report(reported?: acp.Usage | null): Promise<boolean> {
    const usage = meter.read(reported);
    if (!usage) return false;
    return host.reportUsage(session, {
      provider: start.runtime,
      model: live.model,
      usage,
      sessionCost: live.cost,
    });
  }

  async function countStep(input: unknown, output: string): Promise<void> {
    meter.step(input, output);
    if (meter.isGuessing()) await report();
  }

  async function follow(tracked: Tracked, status: acp.ToolCallUpdate['status']): Promise<void> {
    const isEnd = status === 'completed' || status === 'failed';
    if (tracked.isOver || isTroupesTool(tracked.described, live.tools)) return;
    // Nothing may follow a call that awaits the person, and what a cancelled call reports says nothing of its effect.
    if (isInterrupted && (tracked.stored.length === 0 || status !== 'completed')) return;
    if (status === 'in_progress') {
      if (tracked.isAnnounced || !quirks.announcesTwice) await steps.start(tracked);
      tracked.isAnnounced = true;
    }
    if (!isEnd) return;
    live.hasBackground ||= tracked.described.input.run_in_background === true;
    const plan = planIn(tracked.described);
    if (plan) await host.storePlan(session, plan);
    await steps.finish(tracked, status === 'failed');
    await countStep(tracked.described.input, tracked.described.output);
    await afterOwnCall();
  }

  async function hear(update: acp.SessionUpdate): Promise<void> {
    const { sessionUpdate: kind } = update;
    if (kind === 'tool_call') modelWrote('');
    if (kind === 'tool_call' || kind === 'tool_call_update') {
      const tracked = track(update);
      await follow(tracked, update.status);
      if (kind === 'tool_call_update' && tracked.described.kind === 'execute' && isProgress(update)) {
        printing = tracked;
        show.soon();
      }
    } else if (kind === 'agent_message_chunk' || kind === 'agent_thought_chunk') {
      if (update.content.type !== 'text' || isInterrupted) return;
      modelWrote(update.content.text);
      steps.say(kind === 'agent_message_chunk' ? 'text' : 'reasoning', update.content.text);
    } else if (kind === 'session_info_update') {
      const { _meta: meta } = update;
      const said = retryIn(meta);
      if (said) timers.retries(said);
    } else if (kind === 'plan') {
      await host.storePlan(
        session,
        update.entries.map(({ content, status }) => ({ content, status })),
      );
    } else if (kind === 'usage_update') {
      const { _meta: meta } = update;
      // Claude's options name its models only by their families.
      if (typeof meta?.['_claude/model'] === 'string') live.model = meta['_claude/model'];
      meter.hear(update);
      // A reply that has been paid for is heard out.
      if ((await report()) && !steps.hasDraft()) await afterOwnCall();
    }
  }

  async function admit(tracked: Tracked): Promise<Lent['admission'][] | undefined> {
    if (isInterrupted || tracked.isOver) return undefined;
    const verdict = await steps.admit(tracked);
    if (Array.isArray(verdict)) return verdict;
    interrupt(verdict.end);
    return undefined;
  }

  async function permit(call: acp.ToolCallUpdate): Promise<boolean> {
    const tracked = track(call);
    if (isTroupesTool(tracked.described, live.tools)) return !isInterrupted;
    const admissions = await admit(tracked);
    if (!admissions?.some(({ unsandboxed }) => unsandboxed)) return admissions !== undefined;
    interrupt();
    await steps.runInstead(tracked);
    return false;
  }

  async function lend(kind: acp.ToolKind, rawInput: object): Promise<Lent | undefined> {
    const update = { toolCallId: randomUUID(), kind, rawInput };
    const twin = steps.twinOf(withUpdate(undefined, update));
    const [admission] = (await admit(twin ?? steps.track(update))) ?? [];
    const finish: Lent['finish'] = (how) => {
      // The agent reports the end of a call that it has announced.
      if (!twin && !over.signal.aborted)
        void inOrder(() => hear({ sessionUpdate: 'tool_call_update', ...update, ...how }));
    };
    return admission && { admission, finish };
  }

  async function callTool(name: string, args: unknown): Promise<ToolResult | undefined> {
    if (isInterrupted) return undefined;
    modelWrote('');
    const patience = timers.after(CALL_PATIENCE_MS, () => interrupt());
    const result = await steps.callTool(name, args).finally(() => clearTimeout(patience));
    await countStep(args, 'end' in result ? '' : result.text);
    if ('end' in result) return void interrupt(result.end);
    const messages = isInterrupted ? [] : await checkIn();
    if (isInterrupted) return undefined;
    return {
      ...result,
      text: paragraphs(result.text, ...messages.map(({ text }) => `[A message for you]\n${text}`)),
      images: [result, ...messages].flatMap(({ images = [] }) => images),
    };
  }

  const answer = Promise.race([
    connection.answerTo(
      connection.agent.request('session/prompt', { sessionId, prompt: live.blocksOf([prompt]) }),
    ),
    overdue.promise,
  ]).catch((error: unknown) => {
    if (!isInterrupted) end = endOf(error, start.label, live.quotaReset());
    isInterrupted = true;
    return null;
  });
  live.isNew = false;
  live.tokens += tokensIn(prompt.text);
  stop.addEventListener('abort', () => interrupt({ kind: 'halted' }), over);
  // A call that has begun may finish. The gates then end the run.
  agent.signal.addEventListener(
    'abort',
    () => steps.running().latest > 0 || interrupt({ kind: 'halted' }),
    over,
  );

  async function conclude(): Promise<RunEnd | undefined> {
    const response = await answer;
    over.abort();
    if (!response) await live.close();
    await nextTick();
    await queue;
    if (response?.stopReason === 'refusal') {
      const message = { en: `${start.label} refused the request.`, zh: `${start.label} 拒绝了该请求。` };
      end ??= { kind: 'model_failed', failure: { kind: 'rejected', message } };
    }
    if (isInterrupted) await host.interruptCalls(session);
    else await steps.conclude();
    live.hasBackground ||= steps.running().behind > 0;
    // The last words of a turn that failed may be an error's, which cost nothing.
    if (response || !meter.isGuessing()) await report(response?.usage);
    return end;
  }

  return {
    ended: conclude(),
    hear: (update) => void inOrder(() => hear(update)),
    retries: (said) => void inOrder(async () => timers.retries(said)),
    permit: async (call) => (await inOrder(() => permit(call))) ?? false,
    lend: (kind, rawInput) => inOrder(() => lend(kind, rawInput)),
    // An agent that is answered before it has stopped would call its model again.
    callTool: async (name, args) =>
      (await inOrder(() => callTool(name, args))) ?? answer.then(() => TURN_OVER),
    hasProcesses: () => steps.running().behind > 0,
    halt() {
      interrupt();
      return answer;
    },
  };
}
