import { useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { toast } from 'sonner';
import type { HostEvent } from '#shared/api/events.ts';
import type { HostClient, MethodName, Params, Result } from '#shared/api/index.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { callOver, eventsOf } from './bridge.ts';
import { say } from './i18n.ts';
import { rethrowWithTitles } from './task-titles.ts';

/** By old name, the names that agents are being given. The click that leaves the field still knows only the old one. */
export const renaming = new Map<unknown, Promise<string>>();

export const host: HostClient = {
  async call(name, params) {
    const renamed = 'profile' in params && renaming.get(params.profile);
    const sent = renamed ? { ...params, profile: await renamed } : params;
    return callOver<never>('host', name, sent).catch(rethrowWithTitles);
  },
  on: eventsOf('host'),
};

/** Awaits what the person asked for. A refusal becomes a toast, and the result is then undefined. */
export async function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    toast.error(say(phraseOf(error)));
    return undefined;
  }
}

/** `host.call` for a click: it never rejects, and resolves to undefined when it was refused. */
export const perform = <Name extends MethodName>(
  name: Name,
  params: Params<Name>,
): Promise<Result<Name> | undefined> => attempt(host.call(name, params));

export function useHostEvent(listener: (event: HostEvent) => void): void {
  const latest = useEffectEvent(listener);
  useEffect(() => host.on((event) => latest(event)), []);
}

/** The events that outdate a query. `reconnected` always does. */
export type ReloadOn = HostEvent['type'][] | ((event: HostEvent) => boolean);

const outdates = (reloadOn: ReloadOn, event: HostEvent): boolean =>
  event.type === 'reconnected' || (Array.isArray(reloadOn) ? reloadOn.includes(event.type) : reloadOn(event));

export interface Loaded<T> {
  /** Undefined until the first answer, and after a refusal. It stays in place during a reload. */
  data: T | undefined;
  error: Phrase | null;
}

export interface Query<T> extends Loaded<T> {
  reload(this: void): void;
}

/** Keeps a read up to date until the returned function is called. A burst of events costs one more load. */
export function follow<Name extends MethodName>(
  name: Name,
  params: Params<Name>,
  reloadOn: ReloadOn,
  report: (loaded: Loaded<Result<Name>>) => void,
): () => void {
  let state: 'idle' | 'loading' | 'outdated' | 'stopped' = 'idle';
  const load = (): void => {
    state = 'loading';
    void host.call(name, params).then(
      (data) => settle({ data, error: null }),
      (error) => settle({ data: undefined, error: phraseOf(error) }),
    );
  };
  const settle = (loaded: Loaded<Result<Name>>): void => {
    if (state === 'stopped') return;
    if (state === 'outdated') load();
    else state = 'idle';
    report(loaded);
  };
  const stopListening = host.on((event) => {
    if (!outdates(reloadOn, event)) return;
    if (state === 'idle') load();
    else state = 'outdated';
  });
  load();
  return () => {
    state = 'stopped';
    stopListening();
  };
}

/** What `watch` reports, as component state. It is started anew for each `key`, and never shows another key's. */
export function useFollowed<T>(
  key: string,
  watch: (report: (loaded: Loaded<T>) => void) => (() => void) | undefined,
): Query<T> {
  const [answer, setAnswer] = useState<Loaded<T> & { key: string }>();
  const [round, setRound] = useState(0);
  const start = useEffectEvent((key: string) => watch((loaded) => setAnswer({ ...loaded, key })));
  useEffect(() => start(key), [key, round]);
  const reload = useCallback(() => setRound((count) => count + 1), []);
  const current = answer?.key === key ? answer : undefined;
  return { data: current?.data, error: current?.error ?? null, reload };
}

/** A read as component state. Show it with `<Loaded query={…}>` of ui/States.tsx. */
export function useHostQuery<Name extends MethodName>(
  name: Name,
  params: Params<Name>,
  reloadOn: ReloadOn = [],
): Query<Result<Name>> {
  const latest = useRef(reloadOn);
  useEffect(() => void (latest.current = reloadOn));
  return useFollowed(JSON.stringify([name, params]), (report) =>
    follow(name, params, (event) => outdates(latest.current, event), report),
  );
}
