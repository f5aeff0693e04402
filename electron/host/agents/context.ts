import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { BaseContext } from '#host/base/context.ts';

export interface AgentsContext extends BaseContext {
  profiles: Profiles;
}
