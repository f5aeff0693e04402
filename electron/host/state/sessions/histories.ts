import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { type Database, openDatabase } from '#host/base/storage/database.ts';
import { historySchema } from '#host/state/databases/history-schema.ts';
import type { HostEvent } from '#shared/api/events.ts';

/** One profile's stored conversations. */
export interface History {
  profile: string;
  db: Database;
  /** Tells the clients, once the change is committed. */
  announce(event: HostEvent): void;
  /** For whatever is about to be stored, so that no transcript holds a known secret. */
  mask<T>(value: T): T;
}

/** One session of a history. */
export interface Conversation extends History {
  session: string;
}

/** Every profile's history, each opened on first use. */
export interface Histories {
  of(profile: string): History;
  /** The histories that exist, leaving a profile that has never run without one. */
  existing(): string[];
  /** Copies a history for another profile, in which nothing of it is running. */
  backup(profile: string, file: string): Promise<void>;
  release(profile: string): void;
  close(): void;
}

export function openHistories(profiles: Profiles, emit: (event: HostEvent) => void): Histories {
  const open = new Map<string, History>();
  const fileOf = (profile: string): string => join(profiles.dir(profile), 'state.db');

  function of(profile: string): History {
    const known = open.get(profile);
    if (known) return known;
    profiles.require(profile);
    const db = openDatabase(fileOf(profile), historySchema);
    const history: History = {
      profile,
      db,
      announce: (event) => db.afterCommit(() => emit(event)),
      mask: (value) => maskSecrets(profiles, value),
    };
    open.set(profile, history);
    return history;
  }

  function release(profile: string): void {
    open.get(profile)?.db.close();
    open.delete(profile);
  }

  return {
    of,
    release,
    existing: () => profiles.names().filter((profile) => existsSync(fileOf(profile))),
    async backup(profile, file) {
      await of(profile).db.backup(file);
      const copy = openDatabase(file, historySchema);
      copy.run("UPDATE sessions SET state = 'idle'");
      copy.close();
    },
    close: () => open.keys().forEach(release),
  };
}
