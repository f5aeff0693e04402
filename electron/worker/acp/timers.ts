// The waits of one turn. All of them end with it.
import type { AgentStart } from '#shared/acp.ts';
import type { RunEnd } from '#shared/channel.ts';
import { durationWords } from '#shared/duration.ts';
import { endOfWaiting } from './failure.ts';
import type { LiveSession } from './session.ts';

export interface Timers {
  after(this: void, ms: number, act: () => void): NodeJS.Timeout;
  /** The agent has said or asked something, so it has not stalled. */
  stir(): void;
  /**
   * It will try a model call again, which failed with these words. It may sit out a limit of hours in silence, so
   * after a while Troupe takes over the wait, which is then no stall.
   */
  retries(said: string): void;
  /** Its model answers again. */
  recover(): void;
}

export function openTimers(
  { label, stallTimeout, retryTimeout }: AgentStart,
  live: LiveSession,
  over: AbortSignal,
  giveUp: (end: RunEnd) => void,
): Timers {
  function after(ms: number, act: () => void): NodeJS.Timeout {
    const timer = setTimeout(act, ms);
    over.addEventListener('abort', () => clearTimeout(timer));
    return timer;
  }

  function stalled(seconds: number): void {
    const time = durationWords(seconds);
    const reason = {
      en: `${label} made no progress for ${time.en}.`,
      zh: `${label} 已有 ${time.zh}没有进展。`,
    };
    giveUp({ kind: 'stalled', reason });
  }

  const stall = stallTimeout ? after(stallTimeout * 1000, () => stalled(stallTimeout)) : undefined;
  let retrying: NodeJS.Timeout | undefined;
  return {
    after,
    stir: () => void stall?.refresh(),
    retries(said) {
      if (over.aborted) return;
      retrying ??= after(retryTimeout * 1000, () => giveUp(endOfWaiting(said, label, live.quotaReset())));
    },
    recover() {
      clearTimeout(retrying);
      retrying = undefined;
    },
  };
}
