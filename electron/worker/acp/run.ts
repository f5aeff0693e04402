// The run of another vendor's agent: turn after turn, until the host ends it. Its program lives as long as the run.
import type { Backend } from '#backends/backend.ts';
import type { AgentStart } from '#shared/acp.ts';
import type { RunEnd } from '#shared/channel.ts';
import type { AssistantMessage, Message } from '#shared/session.ts';
import type { RunContext } from './context.ts';
import { endOf } from './failure.ts';
import { type LiveSession, openSession } from './session.ts';
import { runForAgent, settleCall } from './steps.ts';
import { playTurn, type Turn } from './turn.ts';

const NOT_RUN = {
  text: 'Not run: the run ended before this call.',
  isError: true,
  cause: 'skipped',
} as const;

/** Settles what an earlier run left open, such as a call that the person has since approved or answered. */
async function settleCalls(run: RunContext, { id, calls }: AssistantMessage): Promise<RunEnd | undefined> {
  const { host, session, agent } = run;
  for (const [position, call] of calls.entries()) {
    const { name, state, own } = call;
    const ref = { message: id, position };
    if (state === 'finished') continue;
    if (!own) {
      const outcome = await settleCall(run, ref, name);
      if ('end' in outcome) return outcome.end;
      continue;
    }
    const [admission] = state === 'awaiting' ? await host.admitOwnCalls(session, [ref]) : [];
    if (!admission) await agent.steps.storeResult(ref, NOT_RUN);
    else if (admission.kind === 'end') return admission.end;
    else if (admission.kind === 'settled') continue;
    else if (admission.unsandboxed)
      await agent.steps.storeResult(ref, await runForAgent(run, call, admission));
    else await host.allowOnce(session, ref);
  }
  return undefined;
}

export interface AcpRun extends Pick<Backend, 'hasProcesses' | 'endProcesses'> {
  /** Goes on from `last`, the session's last message, until the host ends the run. */
  play(last: Message | undefined): Promise<RunEnd>;
}

export function acpRun(run: RunContext, start: AgentStart): AcpRun {
  const { host, session, agent } = run;
  let live: LiveSession | undefined;
  let turn: Turn | undefined;
  const hasProcesses = (): boolean =>
    Boolean(live && !live.isClosed && (live.hasBackground || turn?.hasProcesses()));

  async function play(last: Message | undefined): Promise<RunEnd> {
    try {
      let end = last?.role === 'assistant' ? await settleCalls(run, last) : undefined;
      while (!end) {
        const step = await agent.steps.nextStep();
        if ('end' in step) return step.end;
        if (!live || live.isClosed) live = await openSession(run, start, () => turn);
        const prompt = await host.beginTurn(session, { id: live.id, isNew: live.isNew });
        agent.signal.throwIfAborted();
        turn = playTurn(run, start, live, prompt);
        end = await turn.ended.finally(() => (turn = undefined));
      }
      return end;
    } catch (error) {
      return agent.signal.aborted ? { kind: 'halted' } : endOf(error, start.label);
    } finally {
      await live?.close();
    }
  }

  return {
    play,
    hasProcesses: async () => hasProcesses(),
    // What its tools have left running cannot be told from the program itself, which is started again if needed.
    async endProcesses() {
      if (!hasProcesses()) return;
      await turn?.halt();
      await live?.close();
    },
  };
}
