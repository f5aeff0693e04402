// An agent's memory is two files, and what the team shares is in the board's database. Here they look alike.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { readProject } from '#host/state/projects/projects.ts';
import {
  logSharedEdit,
  saveSharedEntries,
  sharedChanges,
  sharedEntries,
} from '#host/state/projects/shared-memory.ts';
import {
  type LoggedEdit,
  logMemoryEdit,
  memoryChanges,
  type StoredChange,
} from '#host/state/sessions/memory-log.ts';
import { type MemoryOwner, type MemoryTarget, OWN_TARGETS } from '#shared/memory.ts';
import { type Notes, readNotes } from './file.ts';

/** Characters. Every agent pays for them on every call. */
const SHARED_LIMIT = 2200;

export interface MemoryStore {
  targets: readonly MemoryTarget[];
  read(target: MemoryTarget): Notes;
  log(edit: LoggedEdit): void;
  /** Newest first. */
  changes(): StoredChange[];
}

const ownStore = ({ profiles, sessions }: CapabilitiesContext, profile: string): MemoryStore => ({
  targets: OWN_TARGETS,
  read: (target) => readNotes(profiles, profile, target === 'user' ? 'user' : 'memory'),
  log: (edit) => logMemoryEdit(sessions.of(profile), edit),
  changes: () => memoryChanges(sessions.of(profile)),
});

const sharedStore = ({ board }: CapabilitiesContext, project: string | null): MemoryStore => ({
  targets: [project === null ? 'team' : 'project'],
  read: () => ({
    name:
      project === null
        ? { en: 'the team’s memory', zh: '团队记忆' }
        : { en: `the memory of ${project}`, zh: `${project} 的项目笔记` },
    path: null,
    entries: sharedEntries(board, project),
    limit: SHARED_LIMIT,
    save: (entries) => saveSharedEntries(board, project, entries),
  }),
  log: (edit) => logSharedEdit(board, project, edit),
  changes: () => sharedChanges(board, project),
});

export function storeOf(host: CapabilitiesContext, { profile, project }: MemoryOwner): MemoryStore {
  if (project !== undefined) return sharedStore(host, readProject(host.board, project).name);
  if (profile === undefined) return sharedStore(host, null);
  host.profiles.require(profile);
  return ownStore(host, profile);
}
