import type { StateContext } from '#host/state/context.ts';

/** Workspaces keep nothing in memory beyond a run's lease. */
export type WorkspacesContext = StateContext;
