import type { Secrets } from '#host/agents/secrets/env-file.ts';
import type { Settings } from '#shared/settings.ts';

export interface Said {
  by: 'person' | 'agent';
  text: string;
}

/** A memory outside the profile's folder, which adds to its two files. Each call gives up within seconds. */
export interface MemoryProvider {
  /** What is worth knowing in a conversation that opens with `topic`. Empty when there is nothing. */
  recall(topic?: string): Promise<string>;
  /** Takes what has been said in a session since the last call. */
  record(session: string, said: Said[]): Promise<void>;
}

export type OpenProvider = (
  peer: string,
  settings: Settings['memory'],
  secrets: Secrets,
) => Promise<MemoryProvider>;
