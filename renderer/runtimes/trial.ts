import { useEffect, useEffectEvent, useState } from 'react';
import type { RuntimeTest } from '#shared/api/runtimes.ts';
import type { TerminalInfo } from '#shared/api/terminals.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { PresetName } from '#shared/runtimes.ts';
import { host, perform, useHostEvent } from '../host.ts';

export interface Trial {
  /** Undefined while the program is being started. */
  test: RuntimeTest | undefined;
  retest(this: void): void;
  /** The terminal of a sign-in that was begun here, until it closes. */
  terminal: TerminalInfo | undefined;
  signIn(this: void): Promise<TerminalInfo | undefined>;
}

/** Tests an agent's runtime, or the preset `name`: at once, when `setup` changes, and after an installation or a sign-in. */
export function useTrial(profile: string, name: PresetName | undefined, setup?: unknown): Trial {
  const [round, setRound] = useState(0);
  const [result, setResult] = useState<{ key: string; test: RuntimeTest }>();
  const [terminal, setTerminal] = useState<TerminalInfo>();
  const key = JSON.stringify([profile, name, setup, round]);
  const retest = (): void => setRound((count) => count + 1);

  const ask = useEffectEvent(() =>
    host
      .call('runtime.test', { profile, name })
      .catch((error): RuntimeTest => ({ state: 'failed', problem: phraseOf(error) })),
  );
  useEffect(() => {
    let isCurrent = true;
    void ask().then((test) => isCurrent && setResult({ key, test }));
    return () => void (isCurrent = false);
  }, [key]);

  async function followTerminal({ id }: TerminalInfo): Promise<void> {
    const now = (await perform('terminal.list', {}))?.find((it) => it.id === id);
    setTerminal(now);
    if (!now) retest();
  }
  useHostEvent((event) => {
    if (event.type === 'runtime.progress' && !event.doing) retest();
    if (event.type === 'terminals.changed' && terminal) void followTerminal(terminal);
  });

  async function signIn(): Promise<TerminalInfo | undefined> {
    if (terminal) await perform('terminal.close', { id: terminal.id });
    const opened = await perform('terminal.open', { place: { profile, signIn: name ?? true } });
    if (opened) await followTerminal(opened);
    return opened;
  }

  return { test: result?.key === key ? result.test : undefined, retest, terminal, signIn };
}
