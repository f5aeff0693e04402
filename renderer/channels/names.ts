import { type Platform, PLATFORMS } from '#shared/gateway.ts';
import { useTeam } from '../team/store.ts';
import { t } from './strings.ts';

export const agentName = (profile: string): string =>
  useTeam.getState().profiles.find(({ name }) => name === profile)?.displayName ?? profile;

export const botName = ({ profile, platform }: { profile: string; platform: Platform }): string =>
  t('bot', { agent: agentName(profile), app: PLATFORMS[platform].label });

export const agentOptions = (): { value: string; label: string }[] =>
  useTeam.getState().profiles.map(({ name, displayName }) => ({ value: name, label: displayName }));
