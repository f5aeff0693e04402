// Setting up another vendor's agent as a runtime.
import { z } from 'zod';
import type { AgentInfo } from '../acp.ts';
import type { Phrase } from '../refusal.ts';
import { type Launch, PRESET_NAMES, type PresetName } from '../runtimes.ts';
import { act, read } from './method.ts';

const name = z.enum(PRESET_NAMES);

export interface RuntimeOffer {
  name: PresetName;
  label: string;
  /** Whether the person has this vendor's agent on the computer, with or without an adapter. */
  found: boolean;
  /** The version that Troupe installs. */
  version: string;
  /** The program that would run: Troupe's copy, or the person's own. Null when it has to be installed. */
  path: string | null;
  /** How far an installation has got, while one runs. */
  installing: Phrase | null;
  terms: string;
}

export type RuntimeTest =
  | ({ state: 'ready' } & Omit<AgentInfo, 'signedIn'>)
  | { state: 'not_installed' | 'signed_out' | 'failed'; problem: Phrase };

export const runtimeApi = {
  'runtime.list': read({}).returns<RuntimeOffer[]>(),
  /** Does nothing when the pinned version is there, unless `again`. */
  'runtime.install': act({ name, again: z.boolean().default(false) }).returns<RuntimeOffer>(),
  'runtime.cancelInstall': act({ name }).returns<null>(),
  /** Starts the agent's program as a run would, and calls no model. `name` stands in for the agent's own runtime. */
  'runtime.test': act({ profile: z.string(), name: name.optional() }).returns<RuntimeTest>(),
  /** What starts `troupe mcp serve` on this home, from a program that has another PATH and environment. */
  'runtime.mcpCommand': read({}).returns<Launch>(),
};
