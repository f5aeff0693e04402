/** Lets code wait for news of a thing. Each feature makes its own, so that none can take or lose another's wake-up. */
export interface Waiters<Thing extends object> {
  /** Resolves at the next `wake`, or when `signal` aborts. One caller at a time may wait on a thing. */
  wait(thing: Thing, signal: AbortSignal): Promise<void>;
  wake(thing: Thing): void;
  has(thing: Thing): boolean;
}

export function createWaiters<Thing extends object>(): Waiters<Thing> {
  const waiting = new WeakMap<Thing, () => void>();
  return {
    wait: (thing, signal) =>
      new Promise((resolve) => {
        function wake(): void {
          waiting.delete(thing);
          signal.removeEventListener('abort', wake);
          resolve();
        }
        waiting.set(thing, wake);
        signal.addEventListener('abort', wake);
        if (signal.aborted) wake();
      }),
    wake: (thing) => waiting.get(thing)?.(),
    has: (thing) => waiting.has(thing),
  };
}
