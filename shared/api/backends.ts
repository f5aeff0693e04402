import { z } from 'zod';
import type { HostKey } from '../backend.ts';
import type { AgentSandbox, SandboxProblem } from '../sandbox.ts';
import { act, read, write } from './method.ts';

const profile = z.string();

/** A backend's name, or `ssh:` and the name of one of the agent's SSH targets. */
export const placeId = z.string().min(1).max(200);

/** Somewhere that a chat can work. */
export interface BackendChoice {
  id: string;
  backend: string;
  /** For SSH: the target's name, or else the host's. */
  machine: string | null;
  /** Whether it is the agent's own setting. */
  own: boolean;
  current: boolean;
}

export type BackendTest =
  | { kind: 'reached'; user: string; os: string; folder: string }
  | ({ kind: 'unknown_host' } & Pick<HostKey, 'host' | 'fingerprint'>);

export const backendApi = {
  /** Without a session, for a chat that has not begun. */
  'backend.places': read({ profile, session: z.string().optional() }).returns<BackendChoice[]>(),
  /** `trust` is the fingerprint of a new SSH host that the person has accepted. */
  'backend.test': act({
    profile,
    place: placeId.optional(),
    trust: z.string().optional(),
  }).returns<BackendTest>(),
  'backend.sandbox': read({ profile }).returns<AgentSandbox>(),
  /** Why the agent, or else any agent, would run without the sandbox that it wants. Null if none would. */
  'backend.fallback': read({ profile: profile.optional() }).returns<SandboxProblem | null>(),
  /** Moves one chat, and leaves the agent's setting as it is. */
  'backend.switch': write({ profile, session: z.string(), place: placeId }).returns<null>(),
  /** Removes the agent's Docker containers. Its mounted folders stay. */
  'backend.reset': act({ profile }).returns<{ removed: number }>(),
  /** Lets a task go on although its last run's processes could not be confirmed dead. */
  'task.release': write({ id: z.string() }).returns<null>(),
};
