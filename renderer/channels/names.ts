import { type Platform, PLATFORMS } from '#shared/gateway.ts';
import { nameOf } from '../team/Agent.tsx';
import { t } from './strings.ts';

export const botName = ({ profile, platform }: { profile: string; platform: Platform }): string =>
  t('bot', { agent: nameOf(profile), app: PLATFORMS[platform].label });
