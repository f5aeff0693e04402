// The host owns a home's stored state and its workers. Its parts are plain data that functions act on.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import type { HostEvent } from '#shared/api/events.ts';
import type { Role } from '#shared/api/home.ts';
import { type Board, openBoard } from './board/board.ts';
import { followMovedHome } from './board/relocate.ts';
import { type Chats, resumeChats } from './chat/turns.ts';
import {
  actOn,
  closeDispatch,
  createDispatch,
  type Dispatch,
  recoverRuns,
  wake,
} from './dispatch/dispatcher.ts';
import { createGateway, type Gateway, reviewGateway, tellGateway } from './gateway/gateway.ts';
import type { ProcessGroup } from './processes/processes.ts';
import { openProfiles, type Profiles } from './profiles/profiles.ts';
import { suspendRuns } from './runs/release.ts';
import type { Run } from './runs/run.ts';
import { stepsFor } from './runs/steps.ts';
import { maskSecrets } from './secrets/mask.ts';
import { type Histories, openHistories } from './sessions/histories.ts';
import { boardSchema } from './storage/board-schema.ts';
import { type Database, openDatabase } from './storage/database.ts';
import { StorageFault } from './storage/faults.ts';
import { dropOldReceipts } from './storage/receipts.ts';
import { closeTerminals, type OpenTerminal } from './terminals/terminals.ts';
import { type Backups, keepBackups, stopBackups } from './upkeep/daily-backups.ts';
import { createWorkers, type Workers } from './workers/pool.ts';

export interface HostOptions {
  home: string;
  role: Role;
  /** The built worker script. */
  workerEntry: string;
  /** A run is about to be asked for, so a new host starts its first worker before it loads itself. */
  eager?: boolean;
}

export interface Host extends HostOptions {
  /** kanban.db. */
  db: Database;
  board: Board;
  profiles: Profiles;
  sessions: Histories;
  workers: Workers;
  /** By `runKey`. */
  runs: Map<string, Run>;
  chats: Chats;
  dispatch: Dispatch;
  gateway: Gateway;
  processes: Set<ProcessGroup>;
  terminals: Map<string, OpenTerminal>;
  backups: Backups;
  /** Profiles whose folder is being moved. Nothing of theirs starts. */
  released: Set<string>;
  /** The host is on its way out. Nothing starts. */
  leaving: boolean;
  emit(this: void, event: HostEvent): void;
  /** Logs an error that no caller is waiting to hear of. */
  fault(this: void, error: unknown): void;
  /** Goes on with whatever work is due. */
  resume(): void;
}

function logFault(profiles: Profiles, error: unknown): void {
  try {
    const text = maskSecrets(profiles, inspect(error));
    appendFileSync(join(profiles.home, 'logs', 'host.log'), `${new Date().toISOString()} ${text}\n`);
  } catch {
    console.error(error);
  }
}

function resume(host: Host): void {
  wake(host);
  if (!host.dispatch.active) return;
  for (const profile of host.sessions.existing()) {
    try {
      resumeChats(host, profile);
    } catch (error) {
      host.fault(error);
    }
  }
}

/** The caller holds the home's lock. */
export function openHost(options: HostOptions, tellClients: (event: HostEvent) => void): Host {
  const emit = (event: HostEvent): void => {
    tellClients(event);
    tellGateway(host, event);
  };
  const { home, workerEntry } = options;
  // First, so that a home from a newer version is refused before anything in it is touched.
  const db = openDatabase(join(home, 'kanban.db'), boardSchema);
  followMovedHome(db, home);
  const profiles = openProfiles(home, () => {
    emit({ type: 'profiles.changed' });
    wake(host);
  });
  const host: Host = {
    ...options,
    db,
    profiles,
    emit,
    board: openBoard(db, (change) => actOn(host, change)),
    sessions: openHistories(profiles, emit),
    workers: createWorkers(workerEntry, home, (scope) => stepsFor(host, scope)),
    runs: new Map(),
    chats: { turns: new Map(), workers: new Map() },
    dispatch: createDispatch(),
    gateway: createGateway(),
    processes: new Set(),
    terminals: new Map(),
    backups: { idle: Promise.resolve() },
    released: new Set(),
    leaving: false,
    fault(error) {
      logFault(profiles, error);
      if (error instanceof StorageFault) emit({ type: 'storage.failed', reason: error.phrase });
    },
    resume: () => resume(host),
  };
  recoverRuns(host);
  return host;
}

/** The board is worked only while a client that wants it worked is attached. */
export function setDispatching(host: Host, active: boolean): void {
  if (host.dispatch.active === active) return;
  host.dispatch.active = active;
  if (active) {
    host.profiles.watch();
    dropOldReceipts(host.db);
    keepBackups(host);
    void reviewGateway(host);
  }
  host.resume();
}

/** Brings every run to a point from which the next host can go on. Requests can still be served. */
export async function windDown(host: Host, graceMs: number): Promise<void> {
  host.leaving = true;
  await reviewGateway(host);
  await suspendRuns(host, graceMs);
}

export async function closeHost(host: Host): Promise<void> {
  await Promise.all([host.workers.close(), host.profiles.close(), closeTerminals(host), stopBackups(host)]);
  closeDispatch(host);
  host.sessions.close();
  host.db.close();
}
