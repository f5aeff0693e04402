// What a conversation's tools keep open from call to call, such as a browser or an MCP server.

export interface Closable {
  isOpen(): boolean;
  close(): Promise<void>;
}

export interface ResourceCache {
  /** The thing under `key`, opened anew if it has died or if `madeFrom` has changed. */
  get<T extends Closable>(key: string, madeFrom: unknown, open: () => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

interface Entry {
  thing: Closable;
  madeFrom: string;
}

export function createResourceCache(): ResourceCache {
  // Each request waits for the one before it, so that calls that overlap open one thing between them.
  const latest = new Map<string, Promise<Entry | undefined>>();

  return {
    async get<T extends Closable>(key: string, settings: unknown, open: () => Promise<T>) {
      const madeFrom = JSON.stringify(settings);
      const next = Promise.resolve(latest.get(key)).then(async (entry) => {
        if (entry?.madeFrom === madeFrom && entry.thing.isOpen()) return entry;
        await entry?.thing.close();
        return { madeFrom, thing: await open() };
      });
      latest.set(
        key,
        next.catch(() => undefined),
      );
      return (await next).thing as T;
    },
    async close() {
      const entries = [...latest.values()];
      latest.clear();
      await Promise.allSettled(entries.map(async (entry) => (await entry)?.thing.close()));
    },
  };
}
