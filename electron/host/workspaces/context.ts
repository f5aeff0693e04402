import type { StateContext } from '#host/state/context.ts';
import type { SandboxStatus } from '#shared/sandbox.ts';

export interface WorkspacesContext extends StateContext {
  /** The last try at starting the sandbox. */
  sandboxProbe?: { status: Promise<SandboxStatus>; at: number };
}
