import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { Section } from '../ui/Section.tsx';
import { t } from './strings.ts';

export function NetworkSection({ profile }: { profile: ProfileDetail }): ReactNode {
  return (
    <Section title={t('network')} hint={t('networkHint')}>
      <SettingField
        profile={profile}
        setting="web.allow_private"
        label={t('allowPrivate')}
        hint={t('allowPrivateHint')}
      />
      {!profile.settings.web.allow_private && (
        <SettingField
          profile={profile}
          setting="web.allowed_hosts"
          label={t('allowedHosts')}
          hint={t('allowedHostsHint')}
          placeholder="localhost:3000"
        />
      )}
    </Section>
  );
}
