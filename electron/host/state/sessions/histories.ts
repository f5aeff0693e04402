import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import { trashedFolders } from '#host/agents/profiles/list.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { type Database, openDatabase } from '#host/base/storage/database.ts';
import { historySchema } from '#host/state/databases/history-schema.ts';
import type { HostEvent } from '#shared/api/events.ts';

const HISTORY_FILE = 'state.db';

/** One profile's stored conversations. */
export interface History {
  profile: string;
  db: Database;
  /** Tells the clients, once the change is committed. */
  announce(event: HostEvent): void;
  /** For whatever is about to be stored, so that no transcript holds a known secret. */
  mask<T>(this: void, value: T): T;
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
  /** Reads a session wherever its agent's folder now is: in its place, in the trash, or back under another name. */
  readAnywhere<T>(profile: string, session: string, read: (conversation: Conversation) => T): T | undefined;
  release(profile: string): void;
  close(): void;
}

export function openHistories(profiles: Profiles, emit: (event: HostEvent) => void): Histories {
  const open = new Map<string, History>();
  const fileOf = (profile: string): string => join(profiles.dir(profile), HISTORY_FILE);

  const historyIn = (db: Database, profile: string): History => ({
    profile,
    db,
    announce: (event) => db.afterCommit(() => emit(event)),
    mask: (value) => maskSecrets(profiles, value),
  });

  function of(profile: string): History {
    const known = open.get(profile);
    if (known) return known;
    profiles.require(profile);
    const history = historyIn(openDatabase(fileOf(profile), historySchema), profile);
    open.set(profile, history);
    return history;
  }

  function release(profile: string): void {
    open.get(profile)?.db.close();
    open.delete(profile);
  }

  function readAnywhere<T>(profile: string, session: string, read: (it: Conversation) => T): T | undefined {
    const live = profiles.names().map((name) => ({ name, file: fileOf(name) }));
    const trashed = trashedFolders(profiles.home).map((dir) => ({ name: '', file: join(dir, HISTORY_FILE) }));
    const places = [...live.filter(({ name }) => name === profile), ...trashed, ...live];
    for (const { name, file } of places.filter((it) => existsSync(it.file))) {
      const shared = open.get(name);
      let db: Database | undefined;
      try {
        db = shared?.db ?? openDatabase(file, historySchema);
        if (db.get('SELECT 1 FROM sessions WHERE id = ?', session))
          return read({ ...historyIn(db, profile), session });
      } catch {
        // A damaged history must not hold up another agent's work.
      } finally {
        if (!shared) db?.close();
      }
    }
    return undefined;
  }

  return {
    of,
    release,
    readAnywhere,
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
