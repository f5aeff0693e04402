// The host owns a home's stored state and its workers. Its parts are plain data that functions act on.

import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { takeAsarForFile } from '#files/plain-asar.ts';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import { openProfiles, type Profiles } from '#host/agents/profiles/profiles.ts';
import { openDatabase } from '#host/base/storage/database.ts';
import { StorageFault } from '#host/base/storage/faults.ts';
import { dropOldIdempotencyRecords } from '#host/base/storage/idempotency.ts';
import { createWorkers } from '#host/base/workers/pool.ts';
import {
  createGateway,
  type GatewayContext,
  reviewGateway,
  tellGateway,
} from '#host/edges/gateway/gateway.ts';
import { keepBackups, type MaintenanceContext, stopBackups } from '#host/edges/maintenance/daily-backups.ts';
import { sweepSecrets } from '#host/edges/maintenance/sweep.ts';
import { createRouter } from '#host/edges/network/router.ts';
import type { AskSystem } from '#host/edges/network/system.ts';
import { finishMove } from '#host/edges/profiles/move.ts';
import { closeTerminals, type TerminalsContext } from '#host/edges/terminals/terminals.ts';
import { stopWatchingSecrets } from '#host/runs/lifecycle/step-mask.ts';
import { resetQueue } from '#host/state/board/merges.ts';
import { followMovedHome } from '#host/state/board/relocate.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { openBoard } from '#host/state/databases/board.ts';
import { openHistories } from '#host/state/sessions/histories.ts';
import { chargeOpenCalls } from '#host/state/usage/open-calls.ts';
import { closeRecordings, recoverRecordings } from '#host/work/chat/recording.ts';
import { resumeChats } from '#host/work/chat/turns.ts';
import { createMerges, stopMerges } from '#host/work/merges/queue.ts';
import { type DevContext, stopDevServers } from '#host/work/review/dev-servers.ts';
import { suspendRuns } from '#host/work/suspend/suspend.ts';
import {
  actOn,
  closeDispatch,
  createDispatch,
  recoverRuns,
  wake,
} from '#host/work/tasks/dispatch/dispatcher.ts';
import { finishPruning, sweepOldVersions } from '#host/workspaces/changes/prune.ts';
import { sandboxFolder } from '#host/workspaces/layout.ts';
import { removeOldTemps } from '#host/workspaces/sandbox/caches.ts';
import { sandboxStatus } from '#host/workspaces/sandbox/confine.ts';
import { recoverMirrors } from '#host/workspaces/sandbox/mirror/sync.ts';
import { setRouter } from '#network/route.ts';
import type { HostEvent } from '#shared/api/events.ts';
import type { Role } from '#shared/api/home.ts';
import type { Result } from '#shared/api/index.ts';
import { features } from './features.ts';
import { handleRequest } from './requests.ts';
import { serveWorker } from './worker-channel.ts';

export interface HostOptions {
  home: string;
  role: Role;
  /** The built worker script. */
  workerEntry: string;
  /** A run is about to be asked for, so a new host starts its first worker before it loads itself. */
  eager?: boolean;
  /** Only the app can ask the system for its proxy. */
  askSystem?: AskSystem;
}

/** Every layer's context at once. Only `app/` knows it as a whole. */
export interface Host extends GatewayContext, TerminalsContext, DevContext, MaintenanceContext {
  retireRouter(): void;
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
  takeAsarForFile();
  // First, so that a home from a newer version is refused before anything in it is touched.
  const db = openDatabase(join(home, 'kanban.db'), boardSchema);
  followMovedHome(db, home);
  chargeOpenCalls(db);
  const profiles = openProfiles(home, () => {
    emit({ type: 'profiles.changed' });
    host.workers.updateProxy();
    wake(host);
    void sweepSecrets(host);
  });
  const host: Host = {
    home,
    role: options.role,
    // Each layer calls a feature with the context that it was given, which is always this object.
    features: features as Host['features'],
    call: (method, params, id = randomUUID()) =>
      handleRequest(host, { id, method, params }) as Result<typeof method>,
    db,
    profiles,
    emit,
    board: openBoard(db, (change) => actOn(host, change)),
    sessions: openHistories(profiles, emit),
    workers: createWorkers(workerEntry, home, (scope) => serveWorker(host, scope)),
    runs: new Map(),
    chats: { turns: new Map(), workers: new Map(), recordings: new Map(), closing: new Set() },
    dispatch: createDispatch(),
    merges: createMerges(),
    gateway: createGateway(),
    processes: new Set(),
    terminals: new Map(),
    devServers: new Map(),

    released: new Set(),
    leaving: false,
    fault(error) {
      logFault(profiles, error);
      if (error instanceof StorageFault) emit({ type: 'storage.failed', reason: error.phrase });
    },
    resume: () => resume(host),
    retireRouter: setRouter(createRouter(profiles, options.askSystem)),
  };
  finishMove(host);
  sweepOldVersions(host);
  // Every sandbox ends with its host, though the workers of one that was killed may write there a moment longer.
  rmSync(sandboxFolder(home, 'live'), { recursive: true, force: true, maxRetries: 10 });
  // Beside the first worker's start, so that no run waits for it.
  if (options.role !== 'command' || options.eager) void sandboxStatus(host);
  recoverRuns(host);
  resetQueue(host.board);
  recoverRecordings(host);
  return host;
}

/** The board is worked only while a client that wants it worked is attached. */
export function setDispatching(host: Host, active: boolean): void {
  if (host.dispatch.active === active) return;
  host.dispatch.active = active;
  if (active) {
    host.profiles.watch();
    dropOldIdempotencyRecords(host.db);
    void sweepSecrets(host);
    keepBackups(host);
    removeOldTemps(host.home).catch(host.fault);
    recoverMirrors(host).catch(host.fault);
    void reviewGateway(host);
  }
  host.resume();
}

/** Brings every run to a point from which the next host can go on. Requests can still be served. */
export async function windDown(host: Host, graceMs: number): Promise<void> {
  host.leaving = true;
  await reviewGateway(host);
  await Promise.all([suspendRuns(host, graceMs), stopMerges(host)]);
}

export async function closeHost(host: Host): Promise<void> {
  await Promise.all([
    host.workers.close(),
    host.profiles.close(),
    closeTerminals(host),
    stopDevServers(host),
    stopBackups(host),
  ]);
  await closeRecordings(host, () => true);
  await Promise.all([finishPruning(host), stopMerges(host)]);
  closeDispatch(host);
  stopWatchingSecrets(host.profiles);
  host.sessions.close();
  host.db.close();
  host.retireRouter();
}
