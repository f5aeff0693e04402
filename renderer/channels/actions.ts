import type { Params } from '#shared/api/index.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { perform } from '../host.ts';
import { confirm } from '../ui/overlay.tsx';
import { t } from './strings.ts';

export const setForTeam = (key: string, value: Params<'config.set'>['values'][string]): Promise<unknown> =>
  perform('config.set', { profile: DEFAULT_PROFILE, values: { [`gateway.${key}`]: value } });

/** On is the default, so it leaves no line in the file. */
export const switchChannel = (profile: string, key: string, on: boolean): Promise<unknown> =>
  perform('config.set', { profile, values: { [`platforms.${key}`]: on ? null : false } });

export const confirmRemoval = (name: string, description: string): Promise<boolean> =>
  confirm({ title: t('removeTitle', { name }), description, action: t('remove'), danger: true });
