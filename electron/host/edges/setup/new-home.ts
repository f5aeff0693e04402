import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { isConnected } from '#shared/profile.ts';

/** No agent has a model or a runtime yet. A broken config.yaml may well hold one, and first run could not write to it. */
export const isNewHome = (profiles: Profiles): boolean =>
  profiles
    .names()
    .map(profiles.describe)
    .every((profile) => !isConnected(profile) && !profile.problem);
