// Stores what an agent says and does in one turn as replies with calls, and has the gates judge the calls.
// Each function is called only when the one before has finished.
import { randomUUID } from 'node:crypto';
import type * as acp from '@agentclientprotocol/sdk/unstable';
import type { Admission, CallRef, RunEnd } from '#shared/channel.ts';
import type { Reply, RequestedCall, ToolResult } from '#shared/session.ts';
import type { RunContext } from './context.ts';
import { type Described, type OwnCall, ownCallsOf, resultOf, withUpdate } from './own-tools.ts';

type Admitted = Admission & { kind: 'run' };

const RAN_FOR_AGENT = '[Troupe ran this for you outside the sandbox. Do not run it again.]';
const CANNOT_LEAVE: ToolResult = {
  text: "Not run: it is approved, but your own tools cannot leave the sandbox. Do it with Troupe's terminal, with unsandboxed set.",
  isError: true,
};

/** One call of the agent's own tools. An edit of several files is stored as several. */
export interface Tracked {
  described: Described;
  stored: { call: OwnCall; ref: CallRef; admission?: Admitted }[];
  /** It has been called "in progress". */
  isAnnounced?: boolean;
  /** It has its result, or has been refused. */
  isOver: boolean;
}

/** Why a call does not go ahead. Without `end` the run goes on, and the stored result says why. */
export interface Stopped {
  end?: RunEnd;
}

export interface Steps {
  say(kind: 'text' | 'reasoning', delta: string): void;
  hasDraft(): boolean;
  /** Stores the draft as the reply that ends the turn. */
  conclude(): Promise<void>;
  /** Adds an update to what is known of its call. */
  track(update: acp.ToolCallUpdate): Tracked;
  /** The call that has been announced for the same job, and is not over. */
  twinOf(described: Described): Tracked | undefined;
  /** For a command that runs, perhaps without having asked. */
  start(tracked: Tracked): Promise<void>;
  admit(tracked: Tracked): Promise<Admitted[] | Stopped>;
  /** Makes the admitted calls with Troupe's tools, since one of them is to run outside the agent's sandbox. */
  runInstead(tracked: Tracked): Promise<void>;
  finish(tracked: Tracked, hasFailed: boolean): Promise<void>;
  /** Stores and makes a call of one of Troupe's tools. */
  callTool(name: string, args: unknown): Promise<ToolResult | Required<Stopped>>;
  /** The own calls that run now. Those `behind` were left running when the agent went on. */
  running(): { latest: number; behind: number };
}

/** Admits a stored call of one of Troupe's tools, and makes it if the host has not. */
export async function settleCall(
  { agent }: RunContext,
  ref: CallRef,
  name: string,
): Promise<ToolResult | Required<Stopped>> {
  const admission = await agent.steps.admitCall(ref);
  if (admission.kind === 'end') return admission;
  const { result, state } =
    admission.kind === 'settled'
      ? admission.call
      : await agent.steps.storeResult(ref, await agent.runTool(name, admission));
  return state === 'awaiting' ? { end: { kind: 'parked' } } : (result as ToolResult);
}

/** Makes a call of the agent's own with Troupe's tool, which can leave the sandbox. */
export async function runForAgent(
  { agent }: RunContext,
  { name, own }: RequestedCall,
  admission: Admitted,
): Promise<ToolResult> {
  if (own?.isPartial) return CANNOT_LEAVE;
  const result = await agent.runTool(name, admission);
  return { ...result, text: `${RAN_FOR_AGENT}\n${result.text}` };
}

export function openSteps(run: RunContext, author: () => Pick<Reply, 'provider' | 'model'>): Steps {
  const { host, session, agent } = run;
  const calls = new Map<string, Tracked>();
  let draft = { text: '', reasoning: '' };
  let last: number | undefined;

  const callsOf = (described: Described): OwnCall[] =>
    ownCallsOf(described, author().provider, run.workspace);
  const targetsOf = (all: OwnCall[]): string => JSON.stringify(all.map(({ target }) => target));

  async function store(made: RequestedCall[]): Promise<number> {
    const said = draft;
    draft = { text: '', reasoning: '' };
    last = await host.storeStep(session, { ...said, ...author(), calls: made, usage: null });
    return last;
  }

  async function storeOwn(tracked: Tracked): Promise<void> {
    const made = callsOf(tracked.described);
    const message = await store(made.map(({ target: _target, ...call }) => call));
    tracked.stored = made.map((call, position) => ({ call, ref: { message, position } }));
  }

  async function admit(tracked: Tracked): Promise<Admitted[] | Stopped> {
    const isSame =
      targetsOf(callsOf(tracked.described)) === targetsOf(tracked.stored.map(({ call }) => call));
    // Two requests about one call are one question.
    const earlier = tracked.stored.flatMap(({ admission }) => admission ?? []);
    if (isSame && earlier.length > 0) return earlier;
    if (!isSame || tracked.stored[0]?.ref.message !== last) await storeOwn(tracked);
    const admissions = await host.admitOwnCalls(
      session,
      tracked.stored.map(({ ref }) => ref),
    );
    if (admissions.every((it) => it.kind === 'run')) {
      tracked.stored = tracked.stored.map((it, at) => ({ ...it, admission: admissions[at] }));
      return admissions;
    }
    tracked.isOver = true;
    return { end: admissions.find((it) => it.kind === 'end')?.end };
  }

  return {
    say(kind, delta) {
      draft[kind] += delta;
      agent.steps.progress({ kind, delta });
    },
    hasDraft: () => draft.text !== '',
    conclude: async () => void (await store([])),
    track(update) {
      const known = calls.get(update.toolCallId);
      const tracked = Object.assign(known ?? { stored: [], isOver: false }, {
        described: withUpdate(known?.described, update),
      });
      calls.set(update.toolCallId, tracked);
      return tracked;
    },
    twinOf(described) {
      const targets = targetsOf(callsOf(described));
      return calls.values().find((it) => !it.isOver && targetsOf(callsOf(it.described)) === targets);
    },
    async start(tracked) {
      if (tracked.stored.length > 0 || callsOf(tracked.described)[0]?.name !== 'terminal') return;
      await storeOwn(tracked);
      for (const { ref } of tracked.stored) await host.startOwnCall(session, ref);
    },
    admit,
    async runInstead(tracked) {
      tracked.isOver = true;
      for (const { call, ref, admission } of tracked.stored)
        if (admission) await host.storeOwnResult(session, ref, await runForAgent(run, call, admission));
    },
    async finish(tracked, hasFailed) {
      tracked.isOver = true;
      if (tracked.stored.length === 0) await storeOwn(tracked);
      for (const { call, ref } of tracked.stored)
        await host.storeOwnResult(session, ref, await resultOf(call, tracked.described, hasFailed));
    },
    async callTool(name, args) {
      const message = await store([
        { id: `call_${randomUUID().slice(0, 8)}`, name, arguments: JSON.stringify(args) },
      ]);
      return settleCall(run, { message, position: 0 }, name);
    },
    running() {
      const open = [...calls.values()].filter(({ isOver, stored }) => !isOver && stored.length > 0);
      const latest = open.filter(({ stored }) => stored[0]?.ref.message === last).length;
      return { latest, behind: open.length - latest };
    },
  };
}
