import type { RunsContext } from '#host/runs/context.ts';

/** Capabilities keep what they need in a profile's files, in its history or beside a live run. */
export type CapabilitiesContext = RunsContext;
