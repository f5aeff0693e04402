import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { changeSetting, type SettingValue } from '../profile/config.ts';
import { confirm } from '../ui/overlay.tsx';
import { t } from './strings.ts';

export const setForTeam = (key: string, value: SettingValue): Promise<unknown> =>
  changeSetting(DEFAULT_PROFILE, `gateway.${key}`, value);

/** On is the default, so it leaves no line in the file. */
export const switchChannel = (profile: string, key: string, on: boolean): Promise<unknown> =>
  changeSetting(profile, `platforms.${key}`, on ? null : false);

export const confirmRemoval = (name: string, description: string): Promise<boolean> =>
  confirm({ title: t('removeTitle', { name }), description, action: t('remove'), danger: true });
