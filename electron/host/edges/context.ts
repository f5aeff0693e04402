import type { WorkContext } from '#host/work/context.ts';
import type { Role } from '#shared/api/home.ts';

/** An edge that keeps something in memory, such as the gateway, extends this in its own folder. */
export interface EdgesContext extends WorkContext {
  /** What the process that is the host was started as. */
  role: Role;
}
