import type { Profiles } from '#host/agents/profiles/profiles.ts';

/** No agent has a model yet. A broken config.yaml may well hold one, and first run could not write to it. */
export const isNewHome = (profiles: Profiles): boolean =>
  profiles
    .names()
    .map(profiles.describe)
    .every(({ model, problem }) => !model && !problem);
