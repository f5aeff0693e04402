import type { Params } from '#shared/api/index.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { attempt, host, type Query, useHostQuery } from '../host.ts';

export type SettingValue = Params<'config.set'>['values'][string];

/** An agent with its settings. Those of the default agent are also the team's. */
export const useProfileDetail = (profile: string): Query<ProfileDetail> =>
  useHostQuery('profile.show', { profile }, ['profiles.changed']);

/** Sets one dotted key of an agent's settings, or with null unsets it. Rejects when it is refused. */
export const saveSetting = (profile: string, key: string, value: SettingValue): Promise<unknown> =>
  host.call('config.set', { profile, values: { [key]: value } });

/** The same for a click: a refusal becomes a toast. */
export const changeSetting = (profile: string, key: string, value: SettingValue): Promise<unknown> =>
  attempt(saveSetting(profile, key, value));
