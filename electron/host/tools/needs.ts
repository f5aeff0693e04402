// What a tool needs before it is offered. A model that is told of a tool that cannot work wastes calls on it.
import type { Phrase } from '#shared/refusal.ts';
import type { Host } from '../host.ts';

/** What the person has still to set up, as a sentence; nothing when all is there. Asked before every call. */
export type Need = (host: Host, profile: string) => Phrase | undefined;

/** By the name of a tool, or of a whole toolset. */
const NEEDS: Record<string, Need> = {};

export const unmetNeed = (host: Host, profile: string, toolset: string, tool: string): Phrase | undefined =>
  (NEEDS[tool] ?? NEEDS[toolset])?.(host, profile);
